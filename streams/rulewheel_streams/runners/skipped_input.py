"""Finding the input that Kafka counts as read, and that this database has never seen.

That happens after a failover, or a restore from a backup. Passed over, it would soon be deleted.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import reading
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.offsets import Offsets, after

_BATCH = 500


@dataclass
class Progress:
    """What this process has told the database of a partition, and of the lanes that are ahead."""

    reached: int | None = None
    ahead: dict[str, int] = field(default_factory=dict)


class InputOffsets:
    def __init__(self, database: Database, broker: Broker) -> None:
        self._offsets = Offsets(database)
        self._broker = broker

    def make_up(
        self,
        topic: Topic,
        firsts: Mapping[int, int],
        noted: Mapping[int, Progress],
        apply: Callable[[Sequence[Record]], None],
    ) -> None:
        """Apply what the database lacks before each partition's first record, or has lost since."""
        stored = self._offsets.of_lanes({lane for one in noted.values() for lane in one.ahead})
        for part, first in firsts.items():
            own, place = noted[part], (topic, part)
            start = stored[None].get(place, 0)
            lost = [end for lane, end in own.ahead.items() if stored[lane].get(place, 0) < end]
            # After this process's own last record, a gap is only a transaction's marker.
            if start < (end := max([0 if start == own.reached else first, *lost])):
                for batch in self._between(topic, part, start, end):
                    apply(batch)
                    self._offsets.advance(after(batch))

    def advance(
        self,
        topic: Topic,
        reached: Mapping[int, int],
        lane: str,
        ends: Mapping[int, int],
        noted: Mapping[int, Progress],
    ) -> None:
        """All is applied up to `reached`, and the lane's own records up to `ends`."""
        ahead = {part: end for part, end in ends.items() if end > reached[part]}
        self._offsets.advance(
            {(topic, part): offset for part, offset in reached.items()},
            {lane: {(topic, part): end for part, end in ahead.items()}},
            tidy=any(one.ahead for one in noted.values()),
        )
        for part, own in noted.items():
            own.reached = reached[part]
            lanes = own.ahead | {lane: ends[part]}
            own.ahead = {name: end for name, end in lanes.items() if end > reached[part]}

    def _between(self, topic: Topic, part: int, start: int, end: int) -> Iterator[list[Record]]:
        with reading(self._broker) as reader:
            if reader.beginnings(topic)[part] > start:
                raise OutageError(
                    f"this database lacks input that has left {self._broker.name_of(topic)}: "
                    "run `rulewheel rebuild --from-topics`"
                )
            yield from reader.read(topic, {part: start}, _BATCH, {part: end})
