"""An event, whatever it carries."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import ClassVar, Generic, TypeVar

from rulewheel.domain.values import Value


class Topic(StrEnum):
    CORRECTIONS = "rulewheel.corrections"
    VERDICTS = "rulewheel.verdicts"
    APPROVALS = "rulewheel.approvals"
    DECISIONS = "rulewheel.decisions"
    CHANGES = "rulewheel.changes"
    KEPT_VERDICTS = "rulewheel.kept-verdicts"
    DEAD_LETTERS = "rulewheel.dead-letters"


INPUTS = (Topic.APPROVALS, Topic.CORRECTIONS, Topic.VERDICTS)
# All that a restore needs, each event under a key of its own. Handled input is deleted.
KEPT = (Topic.DECISIONS, Topic.KEPT_VERDICTS, Topic.DEAD_LETTERS)


def kept_on(topic: Topic) -> Topic:
    """Where the stored form of an event of this topic is kept."""
    own = {Topic.VERDICTS: Topic.KEPT_VERDICTS, Topic.DEAD_LETTERS: Topic.DEAD_LETTERS}
    return own.get(topic, Topic.DECISIONS)


class Payload(Value):
    """An event's `data`. Raise VERSION, and add an upcaster, for a change that is not additive."""

    TYPE: ClassVar[str]
    TOPIC: ClassVar[Topic]
    VERSION: ClassVar[int] = 1

    @classmethod
    def upcast(cls, data: dict[str, object], version: int) -> dict[str, object]:
        """Return the data of `version` as that of the next one."""
        raise NotImplementedError(f"{cls.TYPE} has no upcaster from version {version}")


P = TypeVar("P", bound=Payload, covariant=True)


@dataclass(frozen=True)
class Event(Generic[P]):
    """`id` is unique within a source, a project and a topic. `time` is when the thing occurred.

    Only an event that forgetting has rewritten has `sent_by`: the source of the original.
    """

    id: str
    project: str
    time: datetime
    data: P
    source: str = "rulewheel"
    sent_by: str | None = None
    simulated: bool = field(default=False, compare=False)
