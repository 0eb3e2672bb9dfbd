"""Forgetting while the journal is on its way to Kafka, or back."""

from datetime import timedelta

import pytest

from rulewheel.errors import OutageError
from rulewheel.events.envelope import KEPT, Event
from rulewheel.events.forget import ForgetCorrections, ForgetProject
from rulewheel.events.wire import decode
from rulewheel_app.services.admin.forget import await_kafka
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.forget import forget_corrections
from rulewheel_projections.restore import Restorer
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.outbox import enqueue_journal, relay
from rulewheel_projections.sql.store import Store
from tests.app.services.forget.marked import marked_lesson
from tests.support.pipeline import PROJECT, pipelines


@pytest.fixture
def open_one(tmp_path):
    with pipelines(tmp_path) as opener:
        yield opener


def forget(pipeline, command):
    pipeline.send(Event(command.TYPE, PROJECT, pipeline.now, command))


def bodies(pipeline):
    with pipeline.store.reading(PROJECT) as state:
        return list(state.journal.bodies())


def restore(pipeline, published):
    restorer, events = Restorer(pipeline.store), list(map(decode, published))
    restorer.heed(events)
    restorer.heeded()
    restorer.take(events)
    restorer.finish()


def test_a_restore_keeps_the_later_of_two_forgettings_whichever_side_has_it(open_one):
    live, backup = open_one(), open_one()
    live.ingest(marked_lesson())
    forget(live, ForgetCorrections(actor="ann", correction_ids=("marked",)))
    restore(backup, earlier := bodies(live))
    forget(live, ForgetProject(actor="ann"))
    later = bodies(live)

    restore(live, earlier)
    restore(backup, later)

    assert sorted(bodies(live)) == sorted(bodies(backup)) == sorted(later)


def test_a_purge_is_awaited_though_a_faster_clock_made_it_due(open_one, monkeypatch):
    pipeline = open_one()
    with pipeline.database.writing() as connection:
        purges.request(connection, KEPT, timedelta(seconds=30))
    monkeypatch.setattr(purges, "PROMISED", timedelta())

    with pytest.raises(OutageError, match="Kafka still holds it"):
        await_kafka(Workspace(pipeline, PROJECT, "ann"))


def test_what_is_forgotten_while_the_journal_is_queued_is_not_published(tmp_path):
    with pipelines(tmp_path, on_postgres=True) as open_one:
        pipeline, sent = open_one(), []
        pipeline.ingest(marked_lesson())
        store = Store(pipeline.database, publish=True)

        with pipeline.database.writing() as connection:
            enqueue_journal(connection)
            with store.writing(PROJECT) as writer:
                forget_corrections(writer, {"marked"}, "ann", pipeline.now)
            relay(pipeline.database, sent.extend)
        relay(pipeline.database, sent.extend)

        compacted = {message.key: message.value.decode() for message in sent}
        assert sorted(compacted.values()) == sorted(bodies(pipeline))
