"""Taking out of Kafka the input that has been handled, and what has been forgotten.

Input goes by offset, once its stored form is on a kept topic. There, what forgetting wrote has the
key of the original, which the broker's cleaner then drops. Two marks with one key follow it in each
partition: when the first has gone, the cleaner has been past.
"""

from collections.abc import Collection
from datetime import UTC, datetime
from threading import Event as Flag
from time import monotonic

import structlog

from rulewheel.errors import OutageError, RulewheelError
from rulewheel.events.envelope import INPUTS, KEPT, Event, Topic
from rulewheel.events.log import Position
from rulewheel.events.operator_acts import PurgeMark
from rulewheel.events.wire import encode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.producer import Message, Producer
from rulewheel.kafka.purging import EAGER, ROLL_SECONDS, ROLLING, Purger, purging
from rulewheel.kafka.topics import reading
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.dead_letters import enqueue_letters
from rulewheel_projections.sql.offsets import Offsets, after
from rulewheel_projections.sql.outbox import enqueue_journal, relay, waiting_between
from rulewheel_projections.sql.store import Store
from rulewheel_streams.runners.journal_against_kafka import damage_against_topics

_SECONDS_BETWEEN_ROLLS = 60
_log = structlog.get_logger()


class Purge:
    def __init__(self, store: Store, broker: Broker, producer: Producer, stopping: Flag) -> None:
        self._store = store
        self._database = store.database
        self._broker = broker
        self._producer = producer
        self._stopping = stopping
        self._marks = Offsets(store.database, "purge")
        self._is_upgraded = False
        self._rolled = monotonic()

    def one_pass(self) -> bool:
        # Not beside a restore, which needs the topics as it found them.
        with self._database.turn("replay", wait=False) as mine:
            if mine:
                self._store.guard()
                self._upgrade()
                owed = purges.owed(self._database)
                self._delete_input([one for one in owed if one.topic in INPUTS])
                self._compact([one for one in owed if one.topic in KEPT])
        return False

    def _delete_input(self, owed: list[purges.Purge]) -> None:
        if owed and not _due(owed):
            return
        if owed:
            with purging(self._broker) as purger:
                self._mind_new_topics(purger)
                handled = Offsets(self._database).all()
                self._publish_all()
                purger.delete_before(handled)
            purges.finish(self._database, owed)
        with self._database.writing() as connection:
            purges.request(connection, INPUTS, purges.BETWEEN_DELETIONS)

    def _mind_new_topics(self, purger: Purger) -> None:
        """One that was made again under its name has none of the old records, or their offsets."""
        marks = Bookmarks(self._database, "", "topics")
        known, now = marks.all(), purger.identities()
        if any(known.get(name, id_) != id_ for name, id_ in now.items()):
            Offsets(self._database).forget()
            self._queue_everything()
            _log.warning("topics_replaced", cause="the journal is published again")
        marks.put(now)

    def _queue_everything(self) -> None:
        with self._database.writing() as connection:
            enqueue_journal(connection)
            enqueue_letters(connection)

    def _compact(self, owed: list[purges.Purge]) -> None:
        if begun := [one for one in owed if one.begun]:
            self._look_after(begun)
        elif topics := _due(owed):
            self._publish_all()
            with purging(self._broker) as purger:
                purger.set(topics, EAGER)
                self._marks.forget()
                self._marks.advance(after(self._mark(topics)))
                self._roll(purger, topics)
            purges.begin(self._database, [one for one in owed if one.topic in topics])

    def _look_after(self, begun: list[purges.Purge]) -> None:
        topics = {one.topic for one in begun}
        with reading(self._broker) as reader:
            marks = (Position(*place, end - 1) for place, end in self._marks.all().items())
            is_done = not any(map(reader.holds, marks))
        if is_done:
            with purging(self._broker) as purger:
                purger.unset(topics, EAGER)
            purges.finish(self._database, begun)
            _log.info("purged", topics=sorted(topics))
        elif monotonic() - self._rolled > _SECONDS_BETWEEN_ROLLS:
            with purging(self._broker) as purger:
                self._roll(purger, topics)

    def _roll(self, purger: Purger, topics: Collection[Topic]) -> None:
        """Close a segment that holds a later mark. Only a new record makes the broker do that."""
        purger.set(topics, ROLLING)
        try:
            self._mark(topics)
            self._stopping.wait(2 * ROLL_SECONDS)
            self._mark(topics)
        finally:
            purger.unset(topics, ROLLING)
        self._rolled = monotonic()

    def _mark(self, topics: Collection[Topic]) -> list[Position]:
        now = datetime.now(UTC)
        mark = encode(Event(now.isoformat(), "rulewheel", now, PurgeMark()))
        return self._producer.send_to_each_partition([Message(t, "mark", mark) for t in topics])

    def _publish_all(self) -> None:
        """All that has been committed by now."""
        _, last = waiting_between(self._database) or (0, 0)
        while (waiting := waiting_between(self._database)) and waiting[0] <= last:
            if self._stopping.wait(0 if relay(self._database, self._producer.send) else 0.1):
                raise OutageError("the worker is stopping")

    def _upgrade(self) -> None:
        """Compaction would ruin a topic that is keyed by project, so that is replaced first."""
        if self._is_upgraded:
            return
        with purging(self._broker) as purger:
            self._mind_new_topics(purger)
            if topics := purger.uncompacted():
                purger.unset(topics, ROLLING)  # if that is not allowed, before any work is done
                self._require_whole_journal()
                with reading(self._broker) as reader:
                    old = {(t, part): end for t in topics for part, end in reader.ends(t).items()}
                self._queue_everything()
                self._publish_all()
                purger.delete_before(old)
                purger.compact(topics)
                _log.info("topics_upgraded", topics=topics)
        self._is_upgraded = True

    def _require_whole_journal(self) -> None:
        damage = damage_against_topics(self._store, self._broker, lambda *_: None)
        if any(one.fault == "missing" for one in damage):
            raise RulewheelError(
                "the journal lacks what the topics hold: run `rulewheel reconcile`"
            )


def _due(owed: Collection[purges.Purge]) -> set[Topic]:
    return {one.topic for one in owed if one.due_at <= datetime.now(UTC)}
