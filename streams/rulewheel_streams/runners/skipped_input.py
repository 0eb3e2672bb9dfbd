"""Finding the input that Kafka counts as read, and that this database has never seen.

That happens after a failover, or a restore from a backup. Passed over, it would soon be deleted.
"""

from collections.abc import Iterator, Sequence

from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import reading
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.offsets import NextOffsets, Offsets, after

_BATCH = 500


class InputOffsets:
    def __init__(self, database: Database, broker: Broker) -> None:
        self._offsets = Offsets(database)
        self._broker = broker
        self._own: NextOffsets = {}

    def skipped_before(self, records: Sequence[Record]) -> Iterator[list[Record]]:
        reached = self._offsets.all()
        firsts = {(one.topic, one.partition): one.offset for one in reversed(records)}
        for place, first in firsts.items():
            # After this process's own last record, a gap is only a transaction's marker.
            if (start := reached.get(place, 0)) < first and start != self._own.get(place):
                yield from self._between(*place, start, first)

    def advance(self, records: Sequence[Record]) -> None:
        self._offsets.advance(reached := after(records))
        self._own |= reached

    def _between(self, topic: Topic, part: int, start: int, end: int) -> Iterator[list[Record]]:
        with reading(self._broker) as reader:
            if reader.beginnings(topic)[part] > start:
                raise OutageError(
                    f"this database lacks input that has left {self._broker.name_of(topic)}: "
                    "run `rulewheel rebuild --from-topics`"
                )
            yield from reader.read(topic, {part: start}, _BATCH, {part: end})
