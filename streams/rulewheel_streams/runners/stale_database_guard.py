"""Whether this database has all the steps that the topics have.

One that is empty, or is an old backup, must not take new steps: they would reuse the numbers of
those on the topic.
"""

from contextlib import suppress

from sqlalchemy import func, select

from rulewheel.errors import BadInputError, OutageError
from rulewheel.events.decisions import Decided
from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record
from rulewheel.events.wire import decode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import reading
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.dead_letters import enqueue_letters
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.offsets import Offsets
from rulewheel_projections.sql.outbox import enqueue_journal
from rulewheel_projections.sql.schema import journal

_BEHIND = "the topics hold steps that this database lacks: run `rulewheel rebuild --from-topics`"


class Attachment:
    def __init__(self, database: Database, broker: Broker) -> None:
        self._database = database
        self._broker = broker
        self._marks = Bookmarks(database, "", "attachment")
        self._sound_length: int | None = None

    def require(self) -> None:
        """New topics are attached to at once. Otherwise it is an outage until a replay."""
        attached, length = self._look()
        if not attached:
            self._attach()
        if self._fell_behind(length):
            raise OutageError(_BEHIND)

    def is_behind(self) -> bool:
        """Whether `require` would refuse. It changes nothing."""
        attached, length = self._look()
        if attached:
            return self._fell_behind(length)
        # Looked at again, since another process may have attached and published meanwhile.
        return self._topics_are_used() and not self._look()[0]

    def confirm(self) -> None:
        if self._broker.namespace not in self._marks.all():
            self.detach()
            self._marks.put({self._broker.namespace: "attached"})

    def detach(self) -> None:
        """The offsets go too: a purge that went by those of other topics would delete input."""
        self._marks.clear()
        Offsets(self._database).forget()

    def _look(self) -> tuple[bool, int]:
        """Whether it is attached, and the journal's length. One query, as every batch asks."""
        query = select(self._marks.has(self._broker.namespace), func.max(journal.c.position))
        attached, length = self._database.read(query)[0]
        return attached, length or 0

    def _attach(self) -> None:
        with self._database.turn("attachment"):
            if self._broker.namespace in self._marks.all():
                return
            if self._topics_are_used():
                raise OutageError(_BEHIND)
            self.detach()
            with self._database.writing() as connection:
                enqueue_journal(connection)
                enqueue_letters(connection)
            self.confirm()

    def _topics_are_used(self) -> bool:
        with reading(self._broker) as reader:
            return any(reader.ends(Topic.DECISIONS).values())

    def _fell_behind(self, length: int) -> bool:
        # A journal only grows, so Kafka is asked at the start, and after a restore or a failover.
        known = self._sound_length
        behind = (known is None or length < known) and self._lacks_a_step()
        self._sound_length = None if behind else length
        return behind

    def _lacks_a_step(self) -> bool:
        """The topic is read first: a step is committed before it is published."""
        with reading(self._broker) as reader:
            records = reader.tail(Topic.DECISIONS, {}, wanted=_may_be_a_step)
        steps = []
        for record in records:
            with suppress(BadInputError):  # a replay passes over it too
                if isinstance((event := decode(record.value)).data, Decided):
                    steps.append((event.project, event.data.sequence))
        with self._database.reading() as connection:
            return not all(Journal(connection, name).recorded_at(step) for name, step in steps)


def _may_be_a_step(record: Record) -> bool:
    return f'"type":"{Decided.TYPE}"'.encode() in record.value
