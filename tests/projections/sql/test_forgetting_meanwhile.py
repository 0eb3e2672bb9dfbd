"""Forgetting while the journal is on its way to Kafka, or back."""

import pytest

from rulewheel.events.envelope import Event
from rulewheel.events.forget import ForgetCorrections
from rulewheel.events.wire import decode
from rulewheel_projections.forget import forget_corrections
from rulewheel_projections.restore import Restorer
from rulewheel_projections.sql.outbox import enqueue_journal, relay
from rulewheel_projections.sql.store import Store
from tests.app.services.forget.marked import MARKER, marked_lesson
from tests.support.pipeline import PROJECT, pipelines


@pytest.fixture
def open_one(tmp_path):
    with pipelines(tmp_path) as opener:
        yield opener


def forgetting(pipeline, id_):
    return Event(id_, PROJECT, pipeline.now, ForgetCorrections(actor="ann", correction_ids=(id_,)))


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
    live.ingest(marked_lesson(3))
    live.send(forgetting(live, "utcnow-1"))
    restore(backup, earlier := bodies(live))
    live.send(forgetting(live, "marked"))
    later = bodies(live)

    restore(live, earlier)
    restore(backup, later)

    assert MARKER not in "".join(later)
    assert sorted(bodies(live)) == sorted(bodies(backup)) == sorted(later)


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
