"""The changes topic: what became of proposals and rules, for anyone to follow.

They hold no words and no person's name, so forgetting never has to reach them.
"""

from pydantic import Field

from rulewheel.domain.proposals import AnalysisType, Origin
from rulewheel.domain.rules import Maturity, Severity
from rulewheel.events.envelope import Payload, Topic

CHANGES_SOURCE = "rulewheel/changes"


class PublicChange(Payload):
    TOPIC = Topic.CHANGES

    sequence: int = Field(ge=1, description="The project's step. It is also the feed's cursor.")


class ProposalChange(PublicChange):
    proposal_id: str
    origin: Origin
    analysis_type: AnalysisType = Field(description="What approving it does.")
    rule_id: str | None = Field(description="The rule that it would change, or that it made.")
    evidence_count: int


class ProposalWasMade(ProposalChange):
    """A proposal waits for review. One that was withdrawn may be made again."""

    TYPE = "rulewheel.proposal.made"


class ProposalWasUpdated(ProposalChange):
    """A pending proposal was drafted again or reworded, so its digest may have changed."""

    TYPE = "rulewheel.proposal.updated"


class ProposalWasApproved(ProposalChange):
    """A person approved it. What that did to its rule comes in the same step."""

    TYPE = "rulewheel.proposal.approved"


class ProposalWasDismissed(ProposalChange):
    """A person dismissed it."""

    TYPE = "rulewheel.proposal.dismissed"


class ProposalWasWithdrawn(ProposalChange):
    """It was merged into another, or lost its evidence."""

    TYPE = "rulewheel.proposal.withdrawn"


class RuleChange(PublicChange):
    """With the rule's standing after the step."""

    rule_id: str
    proposal_id: str = Field(description="The one that created the rule.")
    revision: int
    maturity: Maturity
    previous_maturity: Maturity | None
    severity: Severity
    check_kind: str
    blocks: bool = Field(description="Its findings now stop an action, or fail a gate.")
    retired: bool


class RuleWasApproved(RuleChange):
    """A new rule is in force."""

    TYPE = "rulewheel.rule.approved"


class RuleWasRevised(RuleChange):
    """Its words, scope or check changed. Replace any copy that you keep."""

    TYPE = "rulewheel.rule.revised"


class RuleWasPromoted(RuleChange):
    """Its maturity rose."""

    TYPE = "rulewheel.rule.promoted"


class RuleWasDemoted(RuleChange):
    """Its maturity fell."""

    TYPE = "rulewheel.rule.demoted"


class RuleWasRetired(RuleChange):
    """It is no longer in force."""

    TYPE = "rulewheel.rule.retired"


class RuleWasRestored(RuleChange):
    """It is back from retirement, in shadow."""

    TYPE = "rulewheel.rule.restored"


class ProjectWasForgotten(PublicChange):
    """All its rules and proposals are gone. Delete any copy that you keep."""

    TYPE = "rulewheel.project.forgotten"
