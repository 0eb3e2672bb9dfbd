"""How a rule has fared, and the bar that it must clear."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from pydantic import Field, model_validator

from rulewheel.domain.proposals import AnalysisType
from rulewheel.domain.rules import Rule
from rulewheel.domain.values import Value

ACTIVITY_DAYS = 90
_SEVERAL = 5


class Bar(Value):
    """The rates are of false positives."""

    min_judgements: int = Field(20, ge=1)
    stable_days: int = Field(30, ge=0, le=36_500)
    stable_rate: float = Field(0.05, gt=0, le=1)
    proven_days: int = Field(60, ge=0, le=36_500)
    proven_rate: float = Field(0.01, gt=0, le=1)
    demote_rate: float = Field(0.10, gt=0, le=1)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.proven_rate <= self.stable_rate <= self.demote_rate:
            raise ValueError("the rates must rise from proven_rate to stable_rate to demote_rate")
        if self.proven_days < self.stable_days:
            raise ValueError("proven_days cannot be less than stable_days")
        return self

    @property
    def occasions(self) -> int:
        """How many conversations, and how many days, the evidence must come from."""
        return min(_SEVERAL, self.min_judgements)


@dataclass(frozen=True)
class Evidence:
    """What speaks for a rule: true findings that a person stands behind.

    For guidance, which has no findings, it is the deliveries since the last recurrence.
    """

    count: int = 0
    conversations: int = 0
    days: int = 0


class Recurrence(Value):
    """A correction of a rule's pattern. The cause is `adjust_scope` or `improve_existing`."""

    correction_id: str
    occurred_at: datetime
    repo: str | None
    path: str | None
    cause: AnalysisType


@dataclass(frozen=True)
class Standing:
    """As of `at`.

    The findings are those judged in the rule's trial. `evaluations` and `deliveries` are of the
    last 90 days. `corrections` are those of its pattern, the oldest first; only a report asks
    for the ones before approval.
    `clean_since` is the trial's start, or the last recurrence.
    """

    rule: Rule
    at: datetime
    true_findings: int
    false_findings: int
    last_false: datetime | None
    evaluations: int
    deliveries: int
    last_active: datetime | None
    corrections: tuple[Recurrence, ...]
    trial_deliveries: int
    evidence: Evidence
    clean_since: datetime

    @property
    def is_guidance(self) -> bool:
        return not self.rule.content.check.runs

    @property
    def judgements(self) -> int:
        return self.true_findings + self.false_findings

    @property
    def false_positive_rate(self) -> float | None:
        return self.false_findings / self.judgements if self.judgements else None

    @property
    def recurrences(self) -> tuple[Recurrence, ...]:
        """Since the last revision, which was the answer to those before it."""
        return self.corrections_after(self.rule.revised_at)

    def corrections_after(self, moment: datetime) -> tuple[Recurrence, ...]:
        return tuple(one for one in self.corrections if one.occurred_at > moment)
