"""What the tools return. It fills a model's context, so it is brief. Add fields, rename none."""

from typing import Self

from pydantic import Field

from rulewheel.domain.links import Link
from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import Example, Maturity, Modality, RuleContent, Severity
from rulewheel.domain.values import Value
from rulewheel.levels.compose import Level
from rulewheel_app.destinations.levels import Origin, PlacedRule
from rulewheel_app.services.review.briefs import PreviewConflict
from rulewheel_app.services.review.previews import Preview

_LONGEST_EXAMPLE = 400


class BriefRule(Value):
    id: str
    statement: str
    modality: Modality
    severity: Severity
    scope: tuple[str, ...]
    maturity_level: Maturity
    blocks: bool
    example: Example | None
    level: Level
    pack: str | None

    @classmethod
    def of(cls, rule: PlacedRule) -> Self:
        short = (e for e in rule.examples if len(e.wrong + e.right) <= _LONGEST_EXAMPLE)
        return cls(**dict(rule), maturity_level=rule.maturity, example=next(short, None))


class BriefRules(Value):
    rules: tuple[BriefRule, ...]
    total: int = Field(description="Before the limit.")


class Explanation(RuleContent, Origin):
    id: str
    maturity_level: Maturity
    shadow: bool = Field(description="In shadow it advises, and never blocks.")
    blocks: bool
    corrections: int = Field(description="How many it was learned from.")
    evaluations: int
    findings: int
    links: tuple[Link, ...]


class Opposition(Value):
    rule: BriefRule
    other: BriefRule | None = Field(description="Null stands for the statement that was given.")
    reason: str


class Oppositions(Value):
    conflicts: tuple[Opposition, ...]


class ProposalReceipt(Value):
    proposal_id: str
    status: Status
    statement: str
    conflicts: tuple[PreviewConflict, ...]


class Challenged(Value):
    finding_id: str
    rule_id: str
    reason: str


class Lessons(Value):
    proposals: tuple[Preview, ...] = Field(description="The first few that are new or changed.")
    total: int
    tasks_left: int
