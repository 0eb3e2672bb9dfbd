import json
from dataclasses import replace

import pytest

from rulewheel.errors import OutageError
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.inputs import DismissProposal
from rulewheel.events.log import Record
from rulewheel.events.wire import PAYLOADS, decode, encode
from rulewheel.limits import MAX_EVENT_BYTES
from rulewheel_app.services.admin.dead_letters import retry
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.runners.intake import process
from tests.support.pipeline import PROJECT, Pipeline, captured
from tests.support.samples import START, remark, utcnows


def altered(**fields: object) -> bytes:
    return json.dumps(json.loads(encode(captured(remark(9)))) | fields).encode()


def deliver(pipeline: Pipeline, *values: bytes) -> None:
    records = [Record(Topic.CORRECTIONS, 0, n, value) for n, value in enumerate(values)]
    process(pipeline.context, records)


DISMISSAL = Event("command", PROJECT, START, DismissProposal(actor="agent", proposal_id="p"))
BAD = {
    "not a valid event": b"\xff\x00{",
    "recursion": b'{"data":' + b"[" * 5000,
    "invalid JSON": altered(score=float("nan")),
    "the limit is": altered(padding="x" * MAX_EVENT_BYTES),
    "belongs on rulewheel.approvals": encode(DISMISSAL),
    "needs a newer Rulewheel": altered(dataversion=99),
    "unknown event type": altered(type="other"),
}


@pytest.mark.parametrize("reason", BAD)
def test_a_bad_record_is_set_aside_once_and_the_rest_go_on(pipeline: Pipeline, reason: str) -> None:
    for _ in range(2):
        deliver(pipeline, encode(captured(remark(0))), BAD[reason], encode(captured(remark(1))))
    (letter,) = pipeline.dead_letters.of(PROJECT, ownerless_too=True)
    assert reason in letter.reason
    assert letter.origin == "rulewheel.corrections[0]@1"
    assert pipeline.corrections() == {"remark-0", "remark-1"}


def test_an_event_of_exactly_the_limit_is_taken_by_the_api_and_by_a_worker(pipeline) -> None:
    def sent(id_: str, size: int) -> bytes:
        def record(padding: int) -> bytes:
            content = {"original_diff": "+a", "corrected_diff": "+" + " " * padding + "b"}
            fields = json.loads(altered(id=id_, data={"content": content}))
            return json.dumps(fields, separators=(",", ":")).encode()

        return record(size - len(record(0)))

    passed_on = encode(admit(decode(sent("api", MAX_EVENT_BYTES))))
    deliver(pipeline, passed_on, sent("raw", MAX_EVENT_BYTES), sent("more", MAX_EVENT_BYTES + 1))

    assert len(passed_on) > MAX_EVENT_BYTES
    assert pipeline.corrections() == {"api", "raw"}


@pytest.mark.parametrize(
    "record",
    [
        altered(time="2026-03-01T12:00:00"),
        altered(type="rulewheel.corection.captured"),
        altered(padding="x" * MAX_EVENT_BYTES),
        altered(score=float("nan")),
        altered()[:-20],
        encode(DISMISSAL),
    ],
    ids=["time", "type", "size", "nan", "cut", "topic"],
)
def test_a_bad_records_letter_is_its_own_projects_alone(pipeline: Pipeline, record: bytes) -> None:
    deliver(pipeline, record, b"no project")
    assert [letter.project for letter in pipeline.dead_letters.of(PROJECT)] == [PROJECT]
    assert pipeline.dead_letters.of("billing") == []


def test_another_producers_record_is_redacted(pipeline: Pipeline) -> None:
    token = "ghp_" + "aB3dE6gH9" * 4
    deliver(pipeline, encode(captured(remark(0, f"Use {token}"))), f"{{ {token}".encode())
    with pipeline.store.reading(PROJECT) as state:
        stored = "".join(state.journal.bodies())
    assert "remark-0" in stored
    assert (
        token
        not in stored + pipeline.dead_letters.of(PROJECT, ownerless_too=True)[0].model_dump_json()
    )


def test_an_outage_is_retried_and_never_a_dead_letter(pipeline: Pipeline) -> None:
    def rename(old: str, new: str) -> None:
        with pipeline.database.writing() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename("edits", "away")
    with pytest.raises(OutageError):
        pipeline.ingest(utcnows())
    assert pipeline.dead_letters.of(PROJECT) == []
    rename("away", "edits")
    pipeline.settle(PROJECT)
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [3]


class Choking:
    name = "choking"

    def embed(self, texts: list[str]) -> list[list[float]]:
        if any("poison" in text for text in texts):
            raise ZeroDivisionError
        return [[1.0] for _ in texts]


def test_an_event_that_breaks_a_processor_is_kept_for_a_retry(pipeline: Pipeline) -> None:
    pipeline.context = replace(pipeline.context, embedder=Choking())
    pipeline.ingest([remark(0), remark(1, "Mind the poison."), remark(2)])
    assert pipeline.corrections() == {"remark-0", "remark-2"}
    pipeline.context = replace(pipeline.context, embedder=None)
    assert retry(Workspace(pipeline, PROJECT, "maintainer"), pipeline.dead_letters.of(PROJECT)) == 1
    assert "remark-1" in pipeline.corrections()
    assert pipeline.dead_letters.of(PROJECT) == []


class Counted(Payload):
    TYPE = "counted"
    TOPIC = Topic.VERDICTS
    VERSION = 3

    upcast_from: tuple[int, ...] = ()

    @classmethod
    def upcast(cls, data: dict[str, object], version: int) -> dict[str, object]:
        return {"upcast_from": [*cls.model_validate(data).upcast_from, version]}


def test_an_old_version_is_upcast_step_by_step(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(PAYLOADS, Counted.TYPE, Counted)
    old = altered(type=Counted.TYPE, dataversion=1, data={})
    assert decode(old).data == Counted(upcast_from=(1, 2))


def test_a_wrong_clock_is_refused_on_arrival_and_never_where_it_was_stored(
    pipeline: Pipeline,
) -> None:
    old, new = (
        [Record(Topic.CORRECTIONS, 0, n, altered(id=id_, time="2962-01-01T00:00:00Z"))]
        for n, id_ in enumerate(("old", "new"))
    )
    process(pipeline.context, new)
    process(pipeline.context, old + new, once_stored=True)
    process(pipeline.context, old)

    (letter,) = pipeline.dead_letters.of(PROJECT)
    assert ('"new"' in letter.excerpt, "clock" in letter.reason) == (True, True)
    assert pipeline.corrections() == {"old"}
