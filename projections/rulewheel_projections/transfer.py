"""Taking another deployment's journal into a project."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from rulewheel.domain.edits import Edit
from rulewheel.errors import BadInputError
from rulewheel.events.decisions import Decided, EditClustered
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN, ForgetCorrections, ForgetProject, Tombstone
from rulewheel.events.identity import sender_of
from rulewheel_projections.forget import forget_corrections, still_held
from rulewheel_projections.sql.store import ProjectWriter

_VERDICTS_AT_ONCE = 500


@dataclass
class Imported:
    """`undecided` are the inputs that no step dealt with. They still have to be processed."""

    added: int = 0
    known: int = 0
    forgotten: int = 0
    undecided: list[Event[Payload]] = field(default_factory=list)


def import_events(
    writer: ProjectWriter, events: Iterable[Event[Payload]], actor: str, now: datetime
) -> Imported:
    """The steps follow the project's own, and keep their order. No model is called.

    A correction that either side has forgotten is forgotten here, in the name of `actor`.
    """
    writer.hold_verdicts()
    result = Imported()
    inputs: dict[tuple[Topic, str], Event[Payload]] = {}
    verdicts: list[Event[Payload]] = []
    unforgotten: dict[str, list[Edit]] = {}

    def append(batch: list[Event[Payload]]) -> None:
        added = len(writer.append(batch))
        result.added += added
        result.known += len(batch) - added

    for foreign in events:
        event = replace(foreign, project=writer.name)
        if _one_side_forgot(writer, event):
            unforgotten[event.id] = []
        if isinstance(event.data, Tombstone) and event.data.TOPIC is not Topic.VERDICTS:
            append([event])
        elif isinstance(step := event.data, Decided):
            for one in step.decisions:
                if isinstance(one, EditClustered) and one.correction_id in unforgotten:
                    unforgotten[one.correction_id].append(one.edit)
            if step.cause:
                cause = inputs.pop((step.cause.topic, step.cause.id), None)
                _require_cause(writer, step, cause)
                append([cause] if cause else [])
            renumbered = step.model_copy(update={"sequence": writer.steps.last() + 1})
            append([replace(event, data=renumbered)])
        elif event.data.TOPIC is Topic.VERDICTS:
            verdicts.append(event)
            if len(verdicts) == _VERDICTS_AT_ONCE:
                append(verdicts)
                verdicts = []
        else:
            first = inputs.setdefault((event.data.TOPIC, event.id), event)
            if (first.source, first.data) != (event.source, event.data):
                # Both were waiting, and the processor tells them apart.
                result.undecided.append(event)
    append(verdicts)
    result.undecided[:0] = [
        event
        for (topic, id_), event in inputs.items()
        if not (topic is Topic.CORRECTIONS and id_ in unforgotten)
    ]
    if any(isinstance(event.data, ForgetProject) for event in result.undecided):
        raise BadInputError("its project was being forgotten: run `rulewheel drain` there first")
    if unforgotten and result.added:
        unasked = _forgotten_unasked(writer).intersection(unforgotten)
        for ids, spare in ((unforgotten.keys() - unasked, False), (unasked, True)):
            edits = [edit for id_ in sorted(ids) for edit in unforgotten[id_]]
            if ids:
                writer.decide([forget_corrections(writer, ids, actor, now, edits, spare)], now)
        result.forgotten = len(unforgotten)
    return result


def _forgotten_unasked(writer: ProjectWriter) -> set[str]:
    """A prompt that only expired on one side must not erase the rule that it taught the other."""
    ids: dict[bool, set[str]] = {True: set(), False: set()}
    for event in writer.journal.events(Topic.APPROVALS):
        if isinstance(event.data, ForgetCorrections):
            ids[event.data.spare].update(event.data.correction_ids)
    return ids[True] - ids[False]


def _one_side_forgot(writer: ProjectWriter, event: Event[Payload]) -> bool:
    if event.data.TOPIC is not Topic.CORRECTIONS:
        return False
    ours = writer.journal.find(Topic.CORRECTIONS, [event.id]).get(event.id)
    if ours and len({sender_of(ours), sender_of(event)} - {None}) > 1:
        raise BadInputError(f"this project already has a different correction with id {event.id}")
    if isinstance(event.data, Tombstone):
        return writer.corrections.get(event.id) is not None
    return bool(writer.journal.forgotten(Topic.CORRECTIONS, [event.id]))


def _require_cause(writer: ProjectWriter, step: Decided, cause: Event[Payload] | None) -> None:
    assert step.cause is not None
    topic, id_ = step.cause.topic, step.cause.id
    if not writer.journal.known(topic, [id_]):
        if cause is None:
            raise BadInputError(f"step {step.sequence} follows from {id_}, which is missing")
    elif cause and topic is Topic.APPROVALS:
        ours = writer.journal.get(topic, id_)
        if REWRITTEN not in (ours.source, cause.source) and ours.data != cause.data:
            raise BadInputError(f"this project already has a different command with id {id_}")
    elif cause and topic is Topic.CORRECTIONS:
        theirs = getattr(cause.data, "content", None)
        if any(one.content != theirs for one in still_held(writer, [id_])):
            raise BadInputError(f"this project already has a different correction with id {id_}")
