"""What the processors conclude. Each holds all that a replay needs: no model, no clock."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from rulewheel.domain.edits import Edit
from rulewheel.domain.links import Link
from rulewheel.domain.proposals import AnalysisType, Proposal
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.domain.values import Moment, Name, Value
from rulewheel.events.envelope import Payload, Topic
from rulewheel.events.forget import Forgotten, StepErased
from rulewheel.events.meta import MetaDecision


class CorrectionAnalyzed(Value):
    kind: Literal["correction.analyzed"] = "correction.analyzed"
    correction_id: Name
    analysis_type: AnalysisType
    matched_rule_ids: tuple[Name, ...] = ()
    correction_type: Name | None = Field(None, description="Such as tool-preference.")


class EditClustered(Value):
    """The cluster is new if it does not exist yet."""

    kind: Literal["edit.clustered"] = "edit.clustered"
    edit_id: Name
    correction_id: Name
    cluster_id: Name
    edit: Edit
    rule_id: Name | None = Field(None, description="The rule whose check it matches.")


class CorrectionsRead(Value):
    kind: Literal["corrections.read"] = "corrections.read"
    correction_ids: tuple[Name, ...]
    replaced_ids: tuple[Name, ...] = Field((), description="These lose their unsettled edits.")
    spare_ids: tuple[Name, ...] = Field((), description="Prompts that are to be forgotten.")


class ClustersMerged(Value):
    kind: Literal["clusters.merged"] = "clusters.merged"
    cluster_id: Name
    into: Name


class ProposalDrafted(Value):
    """A new proposal, or a pending one with more evidence."""

    kind: Literal["proposal.drafted"] = "proposal.drafted"
    proposal: Proposal
    edit_ids: tuple[Name, ...] | None = Field(
        None, description="The evidence. None stands for all the cluster's unsettled edits."
    )
    outdated: bool = Field(False, description="More evidence came meanwhile: a draft is still due.")


class NothingToPropose(Value):
    """The cluster was looked at. A pending proposal that it no longer supports is withdrawn."""

    kind: Literal["cluster.passed"] = "cluster.passed"
    cluster_id: Name
    reason: str


class ProposalReworded(Value):
    """By a model, or by a person's edit."""

    kind: Literal["proposal.reworded"] = "proposal.reworded"
    proposal: Proposal
    by_reader: bool = Field(False, exclude_if=not_)


class WordingFailed(Value):
    kind: Literal["proposal.wording_failed"] = "proposal.wording_failed"
    proposal_id: Name
    reason: str


class ProposalApproved(Value):
    """`rule` is the new rule, or the next revision of the one that the proposal changes."""

    kind: Literal["proposal.approved"] = "proposal.approved"
    proposal_id: Name
    actor: Name
    rule: Rule


class ProposalDismissed(Value):
    kind: Literal["proposal.dismissed"] = "proposal.dismissed"
    proposal_id: Name
    actor: Name
    reason: str | None = None


class RuleRevised(Value):
    """By a person's edit."""

    kind: Literal["rule.revised"] = "rule.revised"
    rule: Rule


class RuleTakenIn(Value):
    """From a committed file. It takes the place of whatever version there was."""

    kind: Literal["rule.taken_in"] = "rule.taken_in"
    rule: Rule


class RulePaused(Value):
    kind: Literal["rule.paused"] = "rule.paused"
    rule_id: Name
    until: Moment | None


class MaturityChanged(Value):
    """Without an actor, `auto_promote_rules` decided it."""

    kind: Literal["rule.maturity_changed"] = "rule.maturity_changed"
    rule_id: Name
    maturity: Maturity
    at: Moment
    reason: str
    actor: Name | None = None
    restarts_trial: bool = False


class RuleRetired(Value):
    kind: Literal["rule.retired"] = "rule.retired"
    rule_id: Name
    at: Moment


class RuleRestored(Value):
    """It is back in shadow, on a new trial."""

    kind: Literal["rule.restored"] = "rule.restored"
    rule_id: Name
    at: Moment


StatusChange = MaturityChanged | RuleRetired | RuleRestored | RulePaused


class FindingJudged(Value):
    kind: Literal["finding.judged"] = "finding.judged"
    command_id: Name
    rule_id: Name
    finding_id: Name
    correct: bool
    at: Moment
    actor: Name
    reason: str | None = None


class ProposalWithdrawn(Value):
    """One that came from judgements or from a line's going, and has lost that ground."""

    kind: Literal["proposal.withdrawn"] = "proposal.withdrawn"
    proposal_id: Name


class RulesLinked(Value):
    kind: Literal["rules.linked"] = "rules.linked"
    link: Link


class RulesUnlinked(Value):
    """The link's actor is who removed it. Without one, a revision ended it."""

    kind: Literal["rules.unlinked"] = "rules.unlinked"
    link: Link


class RuleAwaited(Value):
    """The command names a rule that is not known yet, and waits for it."""

    kind: Literal["command.awaits_rule"] = "command.awaits_rule"
    command_id: Name
    rule_id: Name


class CommandRefused(Value):
    kind: Literal["command.refused"] = "command.refused"
    command_id: Name
    reason: str


class CommandDeferred(Value):
    """It names a proposal that is not known yet, and waits for it."""

    kind: Literal["command.deferred"] = "command.deferred"
    command_id: Name
    proposal_id: Name


class CommandResumed(Value):
    kind: Literal["command.resumed"] = "command.resumed"
    command_id: Name


class WindowWidened(Value):
    kind: Literal["window.widened"] = "window.widened"
    repo: Name
    days: int


class DirectivesMarked(Value):
    kind: Literal["directives.marked"] = "directives.marked"
    ids: tuple[Name, ...]
    gone_at: Moment | None = Field(description="None if they have come back.")


class JobRan(Value):
    kind: Literal["job.ran"] = "job.ran"
    job: Name
    at: Moment
    through: int = Field(description="The last step that it took into account.")


Decision = (
    CorrectionAnalyzed
    | EditClustered
    | CorrectionsRead
    | ClustersMerged
    | ProposalDrafted
    | NothingToPropose
    | ProposalReworded
    | WordingFailed
    | ProposalApproved
    | ProposalDismissed
    | ProposalWithdrawn
    | RuleRevised
    | MaturityChanged
    | RuleRetired
    | RuleRestored
    | FindingJudged
    | RuleTakenIn
    | RulePaused
    | RulesLinked
    | RulesUnlinked
    | RuleAwaited
    | CommandRefused
    | CommandDeferred
    | CommandResumed
    | WindowWidened
    | DirectivesMarked
    | JobRan
    | Forgotten
    | StepErased
    | MetaDecision
)


class Cause(Value):
    topic: Topic
    id: Name


class Decided(Payload):
    """One step of a project: all that followed from one input, draft or timed job."""

    TYPE = "rulewheel.decided"
    TOPIC = Topic.DECISIONS

    sequence: int = Field(ge=1, description="The step's place in its project's order.")
    cause: Cause | None = None
    decisions: tuple[Annotated[Decision, Field(discriminator="kind")], ...]
