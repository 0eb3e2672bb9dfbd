"""One topic's records, in a queue for each project, so that no project waits behind another.

A project's records keep their order. A partition's offset moves only up to its first record that
is not applied yet, so after a crash those that overtook it come again, and change nothing.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Condition, Lock

from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record
from rulewheel.events.wire import addressing_of
from rulewheel_streams.runners.overtaking import Overtaking
from rulewheel_streams.runners.skipped_input import InputOffsets, Progress

_MOST_BYTES_AHEAD, _BYTES_BESIDE_A_VALUE = 32 * 1024 * 1024, 200
_IDLE_SECONDS = 0.5


def lane_of(value: bytes) -> str:
    """Its project, if it names one. A record's key is whatever its producer chose."""
    return addressing_of(value)[0] or ""


@dataclass
class _Partition:
    number: int
    end: int = 0
    unapplied: set["_Run"] = field(default_factory=set)
    noted: Progress = field(default_factory=Progress)

    def first_but(self, applied: Collection["_Run"] = ()) -> int:
        firsts = (run.records[0].offset for run in self.unapplied if run not in applied)
        return min(firsts, default=self.end)


@dataclass(eq=False)
class _Run:
    """Records of one lane and one partition that were read together."""

    partition: _Partition
    records: list[Record]
    size: int


class Lanes:
    def __init__(
        self,
        topic: Topic,
        batch_size: int,
        apply: Callable[[Sequence[Record]], None],
        offsets: InputOffsets,
        overtaking: Overtaking,
    ) -> None:
        self._topic = topic
        self._batch_size = batch_size
        self._apply = apply
        self._offsets = offsets
        self._overtaking = overtaking
        self._changed, self._noting = Condition(), Lock()
        self._generation: object = None
        self._partitions: dict[int, _Partition] = {}
        self._lanes: dict[str, deque[_Run]] = {}
        self._bytes = 0

    def is_full(self) -> bool:
        return self._bytes > _MOST_BYTES_AHEAD

    def take(self, records: Sequence[Record], generation: object) -> None:
        """In each new generation of the group, Kafka sends again all that was not committed."""
        firsts = {record.partition: record.offset for record in reversed(records)}
        grouped = defaultdict(list)
        for record in records:
            grouped[lane_of(record.value), record.partition].append(record)
        with self._changed:
            if generation != self._generation:
                self._generation = generation
                self._drop(list(self._partitions))
            self._drop(
                [n for n, one in self._partitions.items() if firsts.get(n, one.end) < one.end]
            )
            for (lane, number), own in grouped.items():
                partition = self._partitions.setdefault(number, _Partition(number))
                run = _Run(partition, own, sum(len(r.value) + _BYTES_BESIDE_A_VALUE for r in own))
                partition.unapplied.add(run)
                partition.end = max(partition.end, own[-1].offset + 1)
                self._lanes.setdefault(lane, deque()).append(run)
                self._bytes += run.size
            self._changed.notify()

    def reached(self, partition: int) -> int | None:
        """The offset that Kafka may be told: the database has all before it."""
        known = self._partitions.get(partition)
        return known.noted.reached if known else None

    def one_pass(self) -> bool:
        """One batch, of the lane that has waited longest."""
        busy = self._overtaking.busy()
        with self._changed:
            lane = next((lane for lane in self._lanes if lane not in busy), None)
            if lane is None:
                self._changed.wait(0.02 if busy else _IDLE_SECONDS)
                return True
            self._lanes[lane] = queue = self._lanes.pop(lane)
            batch, count = list[_Run](), 0
            for run in queue:
                if (count := count + len(run.records)) > self._batch_size and batch:
                    break
                batch.append(run)
        self._overtaking.run(lane, partial(self._work, lane, batch))
        return True

    def _work(self, lane: str, batch: list[_Run]) -> bool:
        ends = {run.partition.number: run.records[-1].offset + 1 for run in batch}
        partitions = {run.partition.number: run.partition for run in batch}

        def firsts_but(applied: Collection[_Run]) -> dict[int, int]:
            with self._changed:
                return {number: one.first_but(applied) for number, one in partitions.items()}

        noted = {number: one.noted for number, one in partitions.items()}
        with self._noting:
            self._offsets.make_up(self._topic, firsts_but(()), noted, self._apply)
        self._apply([record for run in batch for record in run.records])
        with self._noting:
            self._offsets.advance(self._topic, firsts_but(set(batch)), lane, ends, noted)
            with self._changed:
                for run in batch:
                    run.partition.unapplied.remove(run)
                    if (queue := self._lanes.get(lane)) and queue[0] is run:  # or it was dropped
                        self._bytes -= queue.popleft().size
                if not self._lanes.get(lane):
                    self._lanes.pop(lane, None)
        return True

    def _drop(self, numbers: Collection[int]) -> None:
        """A batch that is under way goes on, and cannot move the offset past what is dropped."""
        if not numbers:
            return
        for number in numbers:
            del self._partitions[number]
        kept = {
            lane: deque(run for run in queue if run.partition.number not in numbers)
            for lane, queue in self._lanes.items()
        }
        self._lanes = {lane: queue for lane, queue in kept.items() if queue}
        self._bytes = sum(run.size for queue in kept.values() for run in queue)
