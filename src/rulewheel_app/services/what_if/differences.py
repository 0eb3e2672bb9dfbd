"""What a what-if replay finds, as JSON shows it. Add fields, and rename none."""

from typing import Literal

from pydantic import Field

from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import AnyCheck, Maturity
from rulewheel.domain.values import Value

Material = Literal["diff", "snippet", "command", "accepted_code", "corrected_code"]


class ProposalOutcome(Value):
    id: str
    status: Status
    statement: str
    scope: tuple[str, ...]
    check: AnyCheck
    evidence_correction_ids: tuple[str, ...]


class ProposalDifference(Value):
    """`before` is from the replay with nothing changed."""

    change: Literal["new", "gone", "changed"]
    before: ProposalOutcome | None
    after: ProposalOutcome | None
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()


class PastFinding(Value):
    id: str
    rule_id: str
    path: str
    line: int
    judgement: Literal["true", "false", "open"]
    reason: str


class NewFinding(Value):
    rule_id: str
    path: str
    line: int
    text: str
    seen_in: Material


class FindingDifferences(Value):
    gone: tuple[PastFinding, ...] = ()
    new: tuple[NewFinding, ...] = ()
    kept: int = Field(0, description="The changed rule's findings that it would still raise.")
    unknown: tuple[PastFinding, ...] = Field(
        (), description="Too little of them is stored to tell."
    )


class MaturityDifference(Value):
    """What the next run of the graduation job would leave."""

    rule_id: str
    statement: str
    before: Maturity
    after: Maturity


class Differences(Value):
    differs: bool
    proposals: tuple[ProposalDifference, ...]
    findings: FindingDifferences
    maturities: tuple[MaturityDifference, ...]
    notes: tuple[str, ...] = Field(description="What the replay could not see.")
