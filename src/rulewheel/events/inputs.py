"""The events that people, agents and services produce."""

from pydantic import Field

from rulewheel.corrections import Correction
from rulewheel.events.envelope import Payload, Topic
from rulewheel.links import Link, Reason, Relation
from rulewheel.rules import AnyCheck, Modality, Rationale, RuleContent, Severity, Statement
from rulewheel.values import FilePath, Name, Value


class CorrectionCaptured(Correction, Payload):
    TYPE = "rulewheel.correction.captured"
    TOPIC = Topic.CORRECTIONS


class Flagged(Value):
    """A finding, without the code that it flagged."""

    id: Name = Field(description="The same wherever the line moves.")
    path: FilePath
    line: int = Field(ge=1, lt=2**31)
    shadow: bool
    suppressed: bool = False


class Verdict(Value):
    """One rule's result on one change. No findings is a pass."""

    evaluation_id: Name
    rule_id: Name
    repo: Name | None = None
    findings: tuple[Flagged, ...] = ()


class VerdictsRecorded(Payload):
    TYPE = "rulewheel.verdicts.recorded"
    TOPIC = Topic.VERDICTS

    verdicts: tuple[Verdict, ...]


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


class DismissProposal(Command):
    TYPE = "rulewheel.proposal.dismiss"

    proposal_id: Name
    reason: Rationale | None = None


class WidenWindow(Command):
    """For the corrections that came from a repository's commits."""

    TYPE = "rulewheel.window.widen"

    repo: Name
    days: int = Field(ge=1, le=36_500)


class Changes(Value):
    """The fields to replace."""

    statement: Statement | None = None
    modality: Modality | None = None
    severity: Severity | None = None
    scope: tuple[FilePath, ...] | None = None
    rationale: Rationale | None = None
    check: AnyCheck | None = None


class EditProposal(Command):
    TYPE = "rulewheel.proposal.edit"

    proposal_id: Name
    changes: Changes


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
