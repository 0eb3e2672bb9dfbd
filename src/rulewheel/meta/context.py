"""What a meta rule may see. It can change nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol, TypeVar

from pydantic import Field

from rulewheel.domain.rules import Maturity
from rulewheel.domain.values import Moment, Value
from rulewheel.events.verdicts import Activity, SpendRecorded, TaskFinished, ToolFailed


class Observed(Activity):
    occurred_at: Moment


class TaskOutcome(Observed, TaskFinished):
    """`outcome` is `succeeded` or `failed`."""


class ToolFailure(Observed, ToolFailed):
    """One failed call."""


class Spend(Observed, SpendRecorded):
    """An amount, perhaps with its budget."""


class RuleStanding(Value):
    """How one of the project's rules fares."""

    rule_id: str
    statement: str
    maturity: Maturity = Maturity.EXPERIMENTAL
    revised_at: Moment
    true_findings: int = 0
    false_findings: int = 0
    noise_limit: float = Field(0.1, description="The false-positive rate that demotes a rule.")
    evaluations: int = Field(0, description="In the last 90 days.")
    deliveries: int = Field(0, description="In the last 90 days.")
    last_active: Moment | None = None
    recurrences: tuple[Moment, ...] = Field((), description="Since its last revision.")

    @property
    def judgements(self) -> int:
        return self.true_findings + self.false_findings

    @property
    def false_positive_rate(self) -> float | None:
        return self.false_findings / self.judgements if self.judgements else None


Seen = TypeVar("Seen", bound=Observed)


class Source(Protocol):
    def activity(self, kind: type[Seen], after: datetime, until: datetime) -> Sequence[Seen]: ...

    def standings(self) -> Sequence[RuleStanding]: ...


@dataclass(frozen=True)
class MetaLoopContext:
    """A window is in event time. It ends at `now`, and lists the oldest item first."""

    project: str
    now: datetime
    _source: Source

    async def recent_task_outcomes(self, minutes: float = 60) -> list[TaskOutcome]:
        return self._recent(TaskOutcome, minutes)

    async def recent_tool_failures(self, minutes: float = 60) -> list[ToolFailure]:
        return self._recent(ToolFailure, minutes)

    async def recent_spend(self, minutes: float = 60) -> list[Spend]:
        return self._recent(Spend, minutes)

    async def rule_standings(self) -> list[RuleStanding]:
        """Of the rules in force."""
        return list(self._source.standings())

    def _recent(self, kind: type[Seen], minutes: float) -> list[Seen]:
        if not minutes > 0:
            raise ValueError("a window's minutes must be above zero")
        # No event is older than 1970, so an endless window needs to reach no further.
        span = timedelta(minutes=min(minutes, self.now.timestamp() / 60 + 1))
        return list(self._source.activity(kind, self.now - span, self.now))
