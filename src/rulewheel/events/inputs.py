"""The corrections topic, and people's commands on the approvals topic."""

from operator import not_
from typing import Annotated

from pydantic import Field

from rulewheel.domain.corrections import Correction
from rulewheel.domain.links import Link, Reason, Relation
from rulewheel.domain.rules import (
    AnyCheck,
    Example,
    Maturity,
    Modality,
    Rationale,
    Rule,
    RuleContent,
    Severity,
    Statement,
)
from rulewheel.domain.values import FilePath, Moment, Name, Value
from rulewheel.events.envelope import Payload, Topic

Seen = Annotated[
    Name | None,
    Field(exclude_if=not_, description="Of what the actor saw. A stale one is refused."),
]


class CorrectionCaptured(Correction, Payload):
    TYPE = "rulewheel.correction.captured"
    TOPIC = Topic.CORRECTIONS


class Command(Payload):
    TOPIC = Topic.APPROVALS

    actor: Name


class ProposeRule(Command):
    TYPE = "rulewheel.rule.propose"

    content: RuleContent


class ApproveProposal(Command):
    TYPE = "rulewheel.proposal.approve"

    proposal_id: Name
    digest: Name = Field(description="Of the content that the actor was shown.")
    enforce: bool = Field(False, description="Skip the shadow: a rule with a check starts stable.")


class DismissProposal(Command):
    TYPE = "rulewheel.proposal.dismiss"

    proposal_id: Name
    reason: Rationale | None = None
    digest: Seen = None


class WidenWindow(Command):
    """For the corrections that came from a repository's commits."""

    TYPE = "rulewheel.window.widen"

    repo: Name
    days: int = Field(ge=1, le=36_500)


class MarkDirectives(Command):
    """These have left their instruction files, or else have come back."""

    TYPE = "rulewheel.directives.mark"

    ids: tuple[Name, ...] = Field(max_length=2000, description="Of their corrections.")
    gone: bool


class Changes(Value):
    """The fields to replace."""

    statement: Statement | None = None
    modality: Modality | None = None
    severity: Severity | None = None
    scope: tuple[FilePath, ...] | None = None
    rationale: Rationale | None = None
    check: AnyCheck | None = None
    examples: tuple[Example, ...] | None = Field(None, exclude_if=lambda given: given is None)

    def given(self) -> dict[str, object]:
        return {name: value for name, value in self if value is not None}


class EditProposal(Command):
    TYPE = "rulewheel.proposal.edit"

    proposal_id: Name
    changes: Changes
    digest: Seen = None


class RuleCommand(Command):
    rule_id: Name


class ChangeRule(RuleCommand):
    reason: Statement
    digest: Seen = None


class PromoteRule(ChangeRule):
    TYPE = "rulewheel.rule.promote"

    to: Maturity


class DemoteRule(ChangeRule):
    TYPE = "rulewheel.rule.demote"

    to: Maturity = Maturity.EXPERIMENTAL


class EditRule(ChangeRule):
    TYPE = "rulewheel.rule.edit"

    changes: Changes


class RetireRule(ChangeRule):
    TYPE = "rulewheel.rule.retire"


class RestoreRule(ChangeRule):
    TYPE = "rulewheel.rule.restore"


class PauseRule(ChangeRule):
    """For everyone who has the rule."""

    TYPE = "rulewheel.rule.pause"

    until: Moment | None = Field(description="None ends the pause.")


class TakeInRules(Command):
    """Rules as a repository's files have them. Only Rulewheel sends it."""

    TYPE = "rulewheel.rules.take-in"

    rules: tuple[Rule, ...]


class JudgeFinding(RuleCommand):
    TYPE = "rulewheel.finding.judge"

    finding_id: Name
    correct: bool = Field(description="Whether the finding was true.")
    reason: Rationale | None = None


class LinkCommand(Command):
    rule_id: Name
    relation: Relation
    target_id: Name
    reason: Reason | None = None

    @property
    def link(self) -> Link:
        return Link.between(self.rule_id, self.relation, self.target_id, self.actor, self.reason)


class LinkRules(LinkCommand):
    TYPE = "rulewheel.rule.link"


class UnlinkRules(LinkCommand):
    TYPE = "rulewheel.rule.unlink"
