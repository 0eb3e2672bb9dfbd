from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete

from rulewheel.events.decisions import Decided
from rulewheel.events.wire import decode
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.schema import STATE
from rulewheel_streams.processors.corrections import process_corrections
from tests.support.pipeline import PROJECT, Pipeline, captured, pipelines, verdict
from tests.support.samples import START, change, mixed, preference, remark, utcnow, utcnows


def test_delivered_twice_is_applied_once(pipeline: Pipeline) -> None:
    events = [*map(captured, mixed()), verdict("rule", "change", ["a"])]
    pipeline.send(*events)
    once = pipeline.digest()
    pipeline.send(*events)
    assert pipeline.digest() == once
    with pipeline.store.writing(PROJECT) as writer:
        assert writer.append([decode(body) for body in writer.journal.bodies()]) == []


def test_of_two_events_with_one_id_in_a_batch_the_first_stands(pipeline: Pipeline) -> None:
    first, second = captured(remark(0, "First.")), captured(remark(0, "Second."))
    with pipeline.store.writing(PROJECT) as writer:
        assert writer.append([first, second]) == [first]
        assert writer.correction(first.id) == first.data


def test_a_failed_transaction_leaves_nothing(pipeline: Pipeline) -> None:
    def write_and_fail() -> None:
        with pipeline.store.writing(PROJECT) as writer:
            writer.append([captured(utcnow(0))])
            writer.decide([], START)
            raise InterruptedError

    with pytest.raises(InterruptedError):
        write_and_fail()
    with pipeline.store.reading(PROJECT) as state:
        assert list(state.journal.bodies()) == []
        assert (state.corrections.count(), state.steps.last()) == (0, 0)


def test_concurrent_writers_apply_each_event_once_in_unbroken_order(pipeline: Pipeline) -> None:
    events, context = [captured(row) for row in utcnows(12)], pipeline.context
    with ThreadPoolExecutor(6) as pool:
        batches = [events[start : start + 4] for start in range(0, 12, 2)]
        added = list(pool.map(lambda one: process_corrections(context, PROJECT, one), batches))
    assert sum(added) == 12
    with pipeline.store.reading(PROJECT) as state:
        data = [decode(body).data for body in state.journal.bodies()]
    assert [step.sequence for step in data if isinstance(step, Decided)] == list(range(1, 13))
    pipeline.settle(PROJECT)
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [12]


def test_a_reader_keeps_its_snapshot_and_holds_no_writer_up(pipeline: Pipeline) -> None:
    with pipeline.store.reading(PROJECT) as state:
        assert state.corrections.count() == 0
        pipeline.ingest([utcnow(0)])
        assert state.corrections.count() == 0
    assert pipeline.corrections() == {"utcnow-0"}


def test_lost_state_is_rebuilt_to_the_same_digest(pipeline: Pipeline) -> None:
    pipeline.ingest(mixed())
    first, second, *_ = pipeline.pending()
    rule = pipeline.review.approve(first, first.digest)
    pipeline.review.dismiss(second, "Not ours.")
    pipeline.send(verdict(rule.id, "change", ["a"]))
    before = pipeline.digest()
    with pipeline.database.writing() as connection:
        for table in STATE:
            connection.execute(delete(table))
    assert pipeline.digest() != before
    with pipeline.store.writing(PROJECT) as writer:
        refold(writer)
    assert pipeline.digest() == before


def test_nul_and_any_script_are_stored_alike_everywhere(
    pipeline: Pipeline, tmp_path_factory: pytest.TempPathFactory
) -> None:
    rows = [remark(n, "Nie\x00 używaj 日本語 🙂") for n in range(3)]
    rows += [change("nul", n, "print(NOUN, '\x00é')", "log(NOUN, '\x00é')") for n in range(3)]
    rows += [preference() | {"original": "a\x00b", "corrected": "ü"}]
    pipeline.ingest(rows)
    assert pipeline.notices == []
    with pipeline.store.reading(PROJECT) as state:
        assert [state.correction(row["id"]) for row in rows] == [captured(r).data for r in rows]
    with pipelines(tmp_path_factory.mktemp("sqlite")) as open_one:
        embedded = open_one()
        embedded.ingest(rows)
        assert embedded.digest() == pipeline.digest()
