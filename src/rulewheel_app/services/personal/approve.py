"""Making a rule the person's own."""

from rulewheel.domain.proposals import AnalysisType, Proposal, Status
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.errors import RulewheelError
from rulewheel.personal_names import BECAME_PERSONAL, PERSONAL_PROJECT, personal_rule_in
from rulewheel.publication.offer import offered
from rulewheel_app.services.personal.home import personal_beside
from rulewheel_app.services.personal.portable import as_personal
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.review.repository_objections import objection_to, repository_of
from rulewheel_app.services.rules.change_rule import Lifecycle
from rulewheel_app.services.workspace import Workspace


def approve_as_personal(review: Review, proposal: Proposal, digest: str, enforce: bool) -> Rule:
    """The project's proposal is then closed, unless a team shares it and may still want it."""
    workspace = review.workspace
    if workspace.project == PERSONAL_PROJECT:
        return review.approve(proposal, digest, enforce)
    if not (known := became(proposal)):
        _require_fit(workspace, proposal, digest)
    with personal_beside(workspace) as personal:
        if known:
            lifecycle = Lifecycle(personal, known)
            is_due = enforce and lifecycle.rule.can_be_enforced
            return lifecycle.promote("Enforced after its approval.") if is_due else lifecycle.rule
        rule = adopt(personal, as_personal(proposal), enforce)
        if rule.retired_at:
            rule = Lifecycle(personal, rule.id).restore("Approved again.")
            rule = adopt(personal, as_personal(proposal), enforce)
    settings = workspace.deployment.settings
    if not (settings.database_url or settings.server_url):
        review.dismiss(proposal, f"{BECAME_PERSONAL}{rule.id}.")
    return rule


def adopt(personal: Workspace, content: RuleContent, enforce: bool) -> Rule:
    """For content that the person has just been shown, and has approved."""
    review = Review(personal)
    proposal = review.proposal(review.propose(content).id)
    return review.approve(proposal, proposal.digest, enforce)


def became(proposal: Proposal) -> str | None:
    """The id of the personal rule that was made of it."""
    return personal_rule_in(proposal.reason)


def _require_fit(workspace: Workspace, proposal: Proposal, digest: str) -> None:
    if proposal.status is not Status.PENDING:
        raise RulewheelError(f"the proposal was already {proposal.status} by {proposal.decided_by}")
    if proposal.draft.analysis_type is not AnalysisType.NEW_RULE:
        raise RulewheelError("it changes one of the project's rules, so it cannot be personal")
    if digest != proposal.digest:
        raise RulewheelError("the proposal has changed since it was shown")
    repository, offer = repository_of(workspace) if proposal.cluster_id else None, offered(proposal)
    if objection := objection_to(
        offer, repository.run(offer.draft.content) if repository else None
    ):
        raise RulewheelError(objection)
