"""The log on Kafka. Workers apply it, and say in Postgres how far they have come."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain
from threading import Lock

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError
from rulewheel.events.envelope import INPUTS, Event, Payload, Topic
from rulewheel.events.identity import Identity
from rulewheel.events.wire import addressing_of
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.producer import Message, Producer
from rulewheel.kafka.topics import reading
from rulewheel_app.deployment.log import Waiting
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.offsets import NextOffsets, Offsets, after
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Progress
from rulewheel_streams.runners.lanes import lane_of

_POLL_SECONDS = 0.05
_REMEMBERED_EVENTS = 100_000
# Of each topic, so that asking stays cheap while the workers are far behind.
_MOST_BYTES_SEARCHED = 2 * 1024 * 1024
_AT_ONCE = 2000
_ByLane = dict[str | None, NextOffsets]


class ClusterLog:
    def __init__(self, broker: Broker, store: Store, patience: float, await_wording: bool) -> None:
        self.producer = Producer(broker)
        self._broker = broker
        self._store = store
        self._patience = patience
        self._followers = [Role.DRAFTING, *[Role.WORDING] * await_wording]
        self._expected: dict[str, _ByLane] = defaultdict(dict)  # by the project that waits
        self._origins: deque[str] = deque(maxlen=_REMEMBERED_EVENTS)
        self._lock = Lock()

    def append(self, events: Sequence[Event[Payload]]) -> None:
        positions = self.producer.send([Message.of(event) for event in events])
        sent = defaultdict(list)
        for event, position in zip(events, positions, strict=True):
            sent[event.project].append(position)
        for project, own in sent.items():
            self._expect(project, project, after(own))
        self._origins.extend(position.origin for position in positions)

    def settle(self, project: str, progress: Progress, topics: Collection[Topic]) -> None:
        with self._lock:
            expected = {
                lane: {place: end for place, end in ends.items() if place[0] in topics}
                for lane, ends in self._expected[project].items()
            }
        self._wait("Processing", partial(self._short_of, expected), progress)
        for role in self._followers if Topic.CORRECTIONS in topics else ():
            self._wait(role.capitalize(), steps_behind(self._store, role, project), progress)

    def expect_all(self, project: str, others_too: bool) -> None:
        if others_too:
            self._expect(project, None, self._ends())
            return
        reached = Offsets(self._store.database).all()
        with reading(self._broker) as reader:
            for topic in INPUTS:
                starts = {part: offset for (t, part), offset in reached.items() if t is topic}
                for record in chain.from_iterable(reader.read(topic, starts, _AT_ONCE)):
                    if (lane := lane_of(record.value)) in (project, ""):
                        self._expect(project, lane, after([record]))

    def unapplied(self) -> int:
        return self._short_of({None: self._ends()})

    def waiting(self, project: str, ids: Sequence[str] | None = None) -> list[bytes]:
        return []  # a topic cannot be asked for one project's events

    def look_for(self, sent: Identity) -> Waiting:
        reached = Offsets(self._store.database).all()
        found: list[tuple[str | None, Topic]] = []
        is_certain = True
        try:
            with reading(self._broker) as reader:
                for topic in INPUTS:
                    starts = {part: offset for (t, part), offset in reached.items() if t is topic}
                    left = _MOST_BYTES_SEARCHED
                    for record in chain.from_iterable(reader.read(topic, starts, 100)):
                        project, its = addressing_of(record.value)
                        found += [(project, topic)] if its and its.mark == sent.mark else []
                        if (left := left - len(record.value)) < 0:
                            is_certain = False
                            break
        except OutageError:  # this account need not be one that may read the inputs
            is_certain = False
        return Waiting(found, is_certain)

    def backlog(self, project: str) -> int:
        return 0

    def failures(self, project: str) -> int:
        letters = DeadLetters(self._store.database).of(project)
        return len({letter.origin for letter in letters}.intersection(self._origins))

    def check(self) -> None:
        with reading(self._broker) as reader:
            reader.ends(Topic.CORRECTIONS)

    def close(self) -> None:
        self.producer.close()

    def _ends(self) -> NextOffsets:
        """After the last records that wait. A transaction's marker has an offset, but is none."""
        reached = Offsets(self._store.database).all()
        ends: NextOffsets = {}
        with reading(self._broker) as reader:
            for topic in INPUTS:
                starts = {part: offset for (t, part), offset in reached.items() if t is topic}
                ends |= after(reader.tail(topic, starts))
        return ends

    def _short_of(self, expected: _ByLane) -> int:
        reached = Offsets(self._store.database).of_lanes(expected)
        left: NextOffsets = {}
        for lane, ends in expected.items():
            for place, end in ends.items():
                left[place] = max(left.get(place, 0), end - reached[lane].get(place, 0))
        return sum(left.values())

    def _expect(self, project: str, lane: str | None, ends: NextOffsets) -> None:
        with self._lock:
            expected = self._expected[project].setdefault(lane, {})
            for place, end in ends.items():
                expected[place] = max(end, expected.get(place, 0))

    def _wait(self, stage: str, left: Callable[[], int], progress: Progress) -> None:
        if not count_down(left, self._patience, lambda done, total: progress(stage, done, total)):
            raise OutageError(
                f"no worker has got on with {stage.lower()} for {self._patience:g} s. "
                "What you sent is saved, and takes effect once `rulewheel worker` runs."
            )


def steps_behind(store: Store, follower: str, project: str) -> Callable[[], int]:
    """How far a follower is from the step that the project has reached now."""
    with store.reading(project) as state:
        last = state.steps.last()
    return lambda: max(0, last - Follower(store.database, follower).reached(project))


def count_down(
    left: Callable[[], int], patience: float, progress: Callable[[int, int], None] = lambda *_: None
) -> bool:
    """Whether it reached zero. It gives up only after `patience` seconds without any movement."""
    total = least = left()
    moved = time.monotonic()
    while least:
        time.sleep(_POLL_SECONDS)
        if (now := left()) < least:
            least, moved = now, time.monotonic()
        elif time.monotonic() - moved > patience:
            return False
        progress(total - least, total)
    return True
