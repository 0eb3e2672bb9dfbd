from datetime import UTC, datetime, timedelta

import pytest

from rulewheel.domain.corrections import Directive, Remark
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from tests.support.pipeline import PROJECT, pipelines
from tests.support.samples import START, lines


@pytest.mark.parametrize(
    ("marks", "proposals"),
    [({"entrypoint": "cli"}, 1), ({"entrypoint": "sdk-cli"}, 0), ({"promptSource": "system"}, 0)],
)
def test_only_a_typed_prompt_is_imported(cli, marks, proposals):
    message = {"role": "user", "content": "Always answer in JSON"}
    row = {"type": "user", "sessionId": "s", "uuid": "u", "message": message}
    cli.write({"chat.jsonl": lines([row | marks])})

    cli.ok("import", "transcripts", "chat.jsonl")

    assert len(cli.items("proposals")) == len(cli.items("corrections")) == proposals


def test_a_doubtful_prompt_counts_in_no_report_and_is_forgotten_30_days_after_its_capture(tmp_path):
    said = {
        "doubtful": CorrectionCaptured(content=Remark(text="and the zebra?"), tentative=True),
        "correction": CorrectionCaptured(content=Remark(text="that is the wrong table")),
        "directive": CorrectionCaptured(content=Directive(text="Be kind", path="A.md", line=1)),
    }
    with pipelines(tmp_path) as open_one:
        pipeline = open_one()
        pipeline.now = datetime.now(UTC)
        pipeline.send(*(Event(id_, PROJECT, START, data) for id_, data in said.items()))
        with pipeline.store.reading(PROJECT) as state:
            assert state.corrections.by_status() == {"pending": 1}

        for days, kept in ((29, {*said}), (2, {"correction", "directive"})):
            pipeline.now += timedelta(days=days)
            pipeline.settle(PROJECT)

            assert pipeline.corrections() == kept
