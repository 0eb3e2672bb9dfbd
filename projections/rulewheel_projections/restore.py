"""Putting steps back from the decisions topic, in order, whatever order they come in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from rulewheel.batches import batches
from rulewheel.errors import RulewheelError
from rulewheel.events.decisions import Decided
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN, Tombstone
from rulewheel.events.identity import key_of
from rulewheel_projections.sql.queues import Queues
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.store import ProjectWriter, Store

_BATCH = 500


@dataclass
class _Held:
    inputs: dict[tuple[Topic, str], Event[Payload]] = field(default_factory=dict)
    steps: dict[int, Event[Payload]] = field(default_factory=dict)

    def add(self, event: Event[Payload]) -> None:
        if isinstance(event.data, Decided):
            self.steps.setdefault(event.data.sequence, event)
        elif not _stands_alone(event):
            self.inputs[event.data.TOPIC, event.id] = event


class Restorer:
    """Steps that the store already has are passed over, so it can run again and again.

    The topics are read twice: `heed` takes what forgetting wrote, its own steps too, and then
    `take` takes it all. So what was forgotten never reaches the store.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: dict[str, _Held] = defaultdict(_Held)
        self._rewritten: dict[tuple[str, Topic, str], Event[Payload]] = {}
        self._last_steps: dict[str, int] = defaultdict(int)
        self._unfolded: set[str] = set()
        self.restored = 0

    def heed(self, events: Sequence[Event[Payload]]) -> None:
        """Of two that were rewritten from one event, the later stands. Steps come first."""
        for event in events:
            if isinstance(event.data, Decided):
                last = max(event.data.sequence, self._last_steps[event.project])
                self._last_steps[event.project] = last
        rewritten = {_key(event): event for event in events if event.source == REWRITTEN}
        self._rewritten |= {key: e for key, e in rewritten.items() if not _stands_alone(e)}
        self._rewrite([event for event in rewritten.values() if _stands_alone(event)])

    def heeded(self) -> bool:
        """Ends the first reading. Returns whether anything had been forgotten."""
        for some in batches(self._rewritten.values(), _BATCH):
            self._rewrite(some)
        for project in sorted(self._unfolded):
            with self._store.writing(project) as writer:
                refold(writer)
        # Compaction has left no original in their place, and later steps must not pile up.
        for event in self._rewritten.values():
            self._held[event.project].add(event)
        return bool(self._unfolded)

    def take(self, events: Sequence[Event[Payload]]) -> None:
        events = [self._rewritten.get(_key(event), event) for event in events]
        for project in dict.fromkeys(event.project for event in events):
            own, held = [e for e in events if e.project == project], self._held[project]
            with self._store.writing(project) as writer:
                if verdicts := [e for e in own if e.data.TOPIC is Topic.VERDICTS]:
                    writer.hold_verdicts()
                    writer.append(verdicts)
                for event in own:
                    held.add(event)
                self._apply(writer, held)

    def finish(self) -> None:
        for project, held in self._held.items():
            if held.steps:
                raise RulewheelError(
                    f"the decisions topic lacks something that step {min(held.steps)} of project "
                    f"{project} follows from. The steps before it were restored."
                )

    def _rewrite(self, events: Sequence[Event[Payload]]) -> None:
        for project in {event.project for event in events}:
            with self._store.writing(project) as writer:
                writer.hold_verdicts()
                own = [event for event in events if event.project == project]
                # It may have forgotten more since, which the outbox has yet to publish.
                if writer.steps.last() >= self._last_steps[project]:
                    own = [event for event in own if not _has_rewritten(writer, event)]
                Queues(writer.connection, project).drop(own)
                writer.rewrite([e for e in own if _stands_alone(e) or _has(writer, e)])
            self._unfolded.add(project)

    def _apply(self, writer: ProjectWriter, held: _Held) -> None:
        last = writer.steps.last()
        for sequence in sorted(held.steps):
            step = held.steps[sequence].data
            assert isinstance(step, Decided)
            key = (step.cause.topic, step.cause.id) if step.cause else None
            # The journal has the tombstone of a cause that was forgotten.
            lacks_cause = (
                key and key not in held.inputs and not writer.journal.known(key[0], key[1:])
            )
            if sequence > last + 1 or (sequence > last and lacks_cause):
                return
            event, cause = held.steps.pop(sequence), held.inputs.pop(key, None) if key else None
            if sequence > last:
                writer.append([cause, event] if cause else [event])
                last = sequence
                self.restored += 1


def _key(event: Event[Payload]) -> tuple[str, Topic, str]:
    return event.project, event.data.TOPIC, key_of(event)


def _has(writer: ProjectWriter, event: Event[Payload]) -> bool:
    return bool(writer.journal.known(event.data.TOPIC, [event.id]))


def _has_rewritten(writer: ProjectWriter, event: Event[Payload]) -> bool:
    held = writer.journal.find(event.data.TOPIC, [key_of(event)]).values()
    return any(one.source == REWRITTEN for one in held)


def _stands_alone(event: Event[Payload]) -> bool:
    """It has no place in the order of the steps, so it need not be held in memory."""
    return isinstance(event.data, Tombstone) or event.data.TOPIC is Topic.VERDICTS
