"""Taking another deployment's journal into a project."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rulewheel.errors import BadInputError
from rulewheel.events.decisions import Decided
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel_projections.sql.store import Writer

_VERDICTS_AT_ONCE = 500


@dataclass
class Imported:
    """`undecided` are the inputs that no step dealt with. They still have to be processed."""

    added: int = 0
    known: int = 0
    undecided: list[Event[Payload]] = field(default_factory=list)


def import_events(writer: Writer, events: Iterable[Event[Payload]]) -> Imported:
    """The steps follow the project's own, and keep their order. No model is called."""
    writer.hold_verdicts()
    result = Imported()
    inputs: dict[tuple[Topic, str], Event[Payload]] = {}
    verdicts: list[Event[Payload]] = []

    def append(batch: list[Event[Payload]]) -> None:
        added = len(writer.append(batch))
        result.added += added
        result.known += len(batch) - added

    for foreign in events:
        event = replace(foreign, project=writer.name)
        if isinstance(step := event.data, Decided):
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
            inputs.setdefault((event.data.TOPIC, event.id), event)
    append(verdicts)
    result.undecided = list(inputs.values())
    return result


def _require_cause(writer: Writer, step: Decided, cause: Event[Payload] | None) -> None:
    assert step.cause is not None
    topic, id_ = step.cause.topic, step.cause.id
    if not writer.journal.known(topic, [id_]):
        if cause is None:
            raise BadInputError(f"step {step.sequence} follows from {id_}, which is missing")
    elif cause and topic is Topic.CORRECTIONS:
        ours = writer.correction(id_)
        if ours.content != getattr(cause.data, "content", None):
            raise BadInputError(f"this project already has a different correction with id {id_}")
