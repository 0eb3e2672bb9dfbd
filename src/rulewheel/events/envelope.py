"""An event, whatever it carries."""

from dataclasses import dataclass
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
    DEAD_LETTERS = "rulewheel.dead-letters"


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
