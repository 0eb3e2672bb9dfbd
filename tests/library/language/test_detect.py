import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewheel.language.detector.score import detect
from tests.support.samples import lines


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("no, thanks", False),
        ("no problem", False),
        ("stop the dev server", False),
        ("never mind, I was wrong about the port", False),
        ("the upload still fails with a timeout", False),
        ("add an endpoint that lists invoices", False),
        ("why did you rename the worker? I didn't ask for that", True),
        ("that's not right, you skipped the second table", True),
        ("Das ist falsch, lass die Tabelle in Ruhe", True),
        ("不对，改回原来的名字", True),
        ("不要紧，继续", False),
    ],
)
def test_corrections_are_told_from_tasks_reports_and_courtesies(text, correction):
    assert detect(text, after_edit=True).correction is correction


def test_the_context_raises_a_score_and_a_lower_weight_lowers_it():
    text = "that function is too clever"
    plain = detect(text)

    assert detect(text, after_edit=True, streak=1).score > plain.score
    assert detect(text, weights={plain.signals[0]: 0.5}).score < plain.score


@given(
    st.text()
    | st.lists(st.sampled_from('use not , ` " < > \n 用 always no ? . a'.split(" "))).map(" ".join)
)
def test_any_text_gets_a_score_that_agrees_with_its_verdict(text):
    found = detect(text, last_command=text)

    assert 0 <= found.score <= 100
    assert found.correction == (found.score >= 60)


def test_scoring_imports_nothing_heavy():
    code = (
        "import sys; before = set(sys.modules);"
        "from rulewheel.language.detector.score import detect;"
        "detect('use uv, not pip'); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"typing", "dataclasses", "hashlib", "pathlib", "pydantic", "numpy"} & set(loaded)


def test_detect_answers_each_line_and_creates_no_state(cli):
    rows = [{"text": "use uv instead of pip", "after_edit": None}, {"text": "thanks", "id": 2}]

    first, second = answers(cli.ok("detect", stdin=lines(rows)))

    assert first.keys() == {"score", "correction", "signals"}
    assert (first["correction"], second["correction"]) == (True, False)
    assert "standing_preference" in first["signals"]
    assert not cli.home.exists()


def test_a_bad_line_is_named_and_keeps_the_answers_in_step(cli):
    result = cli.run("detect", stdin='oops\n\n{"txt": "a"}\n[1]\n{"text": "use uv, not pip"}')

    assert result.code == 1
    assert ["error" in answer for answer in answers(result)] == [True, True, True, False]
    assert "stdin:3: text: is missing" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(cli, encoding):
    (cli.folder / "in.jsonl").write_bytes('{"text": "不要用 npm，用 pnpm"}\r\n'.encode(encoding))

    assert answers(cli.ok("detect", "in.jsonl"))[0]["correction"]
