import json
from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.samples import lines

AGENTS = "@@ -0,0 +1 @@\n+config = yaml.load(p)\n"
MENDED = "@@ -0,0 +1 @@\n+config = yaml.safe_load(p)\n"


@pytest.fixture
def cli(tmp_path: Path) -> Cli:
    return Cli(tmp_path / "home", tmp_path / "work")


def row(original: str, corrected: str) -> dict[str, str]:
    return {"path": "app.py", "original_diff": original, "corrected_diff": corrected}


def stored(cli: Cli) -> list[tuple[str, str]]:
    events = map(json.loads, cli.ok("export").stdout.splitlines())
    contents = (e["data"]["content"] for e in events if e["type"].endswith(".captured"))
    return [(one["original_diff"], one["corrected_diff"]) for one in contents]


def test_code_or_prose_in_a_diffs_place_is_refused_and_kept(cli: Cli) -> None:
    texts = [
        "config = yaml.safe_load(p)",
        "def read(p):\n    return yaml.safe_load(p)\n",
        "Please:\n- use safe_load\n- add a test",
        "- use safe_load",
        "+1 to the review.\nUse safe_load here.",
        "config = (defaults\n+ yaml.safe_load(p))",
        "```python\nconfig = yaml.safe_load(p)\n```",
    ]
    rows = [*(row(AGENTS, text) for text in texts), row("config = yaml.load(p)", MENDED)]

    assert cli.run("ingest", "-", stdin=lines(rows)).code == 1

    letters = sorted(cli.items("dead-letters"), key=lambda one: one["origin"])
    assert [one["reason"].split(":")[0] for one in letters] == [
        *["corrected_diff is not a diff"] * 7,
        "original_diff is not a diff",
    ]
    assert all(text in one["excerpt"] for text, one in zip(texts, letters, strict=False))
    assert stored(cli) == []


def test_fences_around_a_diff_are_dropped_and_those_in_a_file_stay(cli: Cli) -> None:
    in_file = "@@ -1,2 +1,3 @@\n ```sh\n+pip install x\n+```\n"
    pairs = [
        (f"```diff\n{AGENTS}```", f"Like this:\n\n~~~\n{MENDED}~~~\n\nThanks."),
        (f"```diff\n{in_file}```\n", in_file.replace("pip", "uv pip")),
        (AGENTS, "-config = yaml.load(p)\n"),
        (AGENTS, ""),
    ]
    cli.ingest(row(*pair) for pair in pairs)

    assert stored(cli) == [(AGENTS, MENDED), (in_file, pairs[1][1]), *pairs[2:]]
