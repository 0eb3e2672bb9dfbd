"""Showing, editing, approving and dismissing proposals. Ids may be unique prefixes."""

from rulewheel.decisions.proposal_commands import STALE_PROPOSAL, proposal_named
from rulewheel.domain.proposals import Proposal, Status
from rulewheel.domain.rules import Maturity, Rule, RuleContent
from rulewheel.errors import RulewheelError, StaleError
from rulewheel.events.inputs import (
    ApproveProposal,
    Changes,
    Command,
    DismissProposal,
    EditProposal,
    ProposeRule,
)
from rulewheel.ids import content_id
from rulewheel.publication.offer import offered
from rulewheel_app.services.review import read_proposals
from rulewheel_app.services.review.briefs import briefs_named
from rulewheel_app.services.review.decide import decide
from rulewheel_app.services.review.previews import Preview, previews_of
from rulewheel_app.services.review.replay.memory import ReplayMemory
from rulewheel_app.services.review.repository_objections import (
    objection_to,
    repository_of,
    require_reach,
)
from rulewheel_app.services.rules.change_rule import Lifecycle
from rulewheel_app.services.rules.read_rules import rule_named
from rulewheel_app.services.rules.seen_rules import note_seen
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID


class Review:
    def __init__(self, workspace: Workspace, memory: ReplayMemory | None = None) -> None:
        self.workspace, self._memory = workspace, memory
        self._shown = workspace.bookmarks("shown", workspace.actor)

    def proposal(self, proposal_id: str) -> Proposal:
        return read_proposals.proposal_named(self.workspace, proposal_id)

    def as_offered(self, full_id: str) -> Proposal | None:
        with self.workspace.reading() as state:
            proposal = state.proposals.get(full_id)
        return proposal and offered(proposal)

    def preview(self, proposal_id: str) -> Preview:
        return previews_of(
            self.workspace, briefs_named(self.workspace, [proposal_id]), self._memory
        )[0]

    def note_shown(self, preview: Preview) -> None:
        self._shown.put({preview.id: preview.digest, f"{preview.id} terms": _terms(preview)})

    def last_shown(self, proposal: Proposal) -> str | None:
        """The digest of what this person last saw of it."""
        return self._shown.all().get(proposal.id)

    def approve(self, proposal: Proposal, digest: str, enforce: bool = False) -> Rule:
        """`enforce` skips the shadow, or ends it for a rule that was approved before."""
        if proposal.status is not Status.APPROVED:
            repository = repository_of(self.workspace) if proposal.cluster_id else None
            offer = offered(proposal)
            trial = repository.run(offer.draft.content) if repository else None
            if objection := objection_to(offer, trial):
                raise RulewheelError(objection)
            given = {"proposal_id": proposal.id, "digest": digest, "enforce": enforce}
            decide(self.workspace, ApproveProposal, **given)
        approved = self.proposal(proposal.id)
        rule = rule_named(self.workspace, approved.rule_id or "")
        # Someone else may have been first, and have edited the proposal or the rule.
        is_as_shown = digest == approved.digest and rule.content == offered(approved).draft.content
        if enforce and rule.can_be_enforced:
            if not is_as_shown:
                raise StaleError(
                    f"{approved.decided_by} approved it already, and rule {rule.id[:SHORT_ID]} is "
                    "not what you saw, so it was not enforced. Read the rule, and then promote it"
                )
            lifecycle = Lifecycle(self.workspace, rule.id, rule.digest)
            rule = lifecycle.promote("Enforced after its approval.", Maturity.STABLE)
        if is_as_shown:
            note_seen(self.workspace, {rule.id: rule.digest})
        return rule

    def dismiss(self, proposal: Proposal, reason: str | None, digest: str | None = None) -> None:
        """With the `digest` of what the person saw, raises StaleError if that has changed."""
        if proposal.status is not Status.DISMISSED:
            self._decide(DismissProposal, proposal, digest, reason=reason)

    def edit(self, proposal: Proposal, changes: Changes, digest: str | None = None) -> Preview:
        """`digest` is as for a dismissal."""
        paths = read_proposals.evidence_paths(self.workspace, proposal.id)
        require_reach(self.workspace, proposal.draft.content, changes, paths)
        self._decide(EditProposal, proposal, digest, changes=changes)
        return self.preview(proposal.id)

    def digest_seen(self, proposal: Proposal) -> str | None:
        """For a command that carries none. More evidence alone is no reason to stop a person."""
        edit, caller = read_proposals.last_edit(self.workspace, proposal.id)
        shown = self._shown.all()
        if edit is None or shown.get(f"{proposal.id} terms") == _terms(
            offered(proposal).draft.content
        ):
            return None
        # An edit in their own name counts too, if they saw something else: a token may be shared.
        return shown.get(proposal.id, None if edit.actor == caller else "unseen")

    def _decide(
        self, kind: type[Command], proposal: Proposal, digest: str | None, **fields: object
    ) -> None:
        try:  # a stale one is sent too, so that its refusal is on the record
            decide(self.workspace, kind, proposal_id=proposal.id, digest=digest or None, **fields)
        except RulewheelError as refusal:
            if str(refusal) != STALE_PROPOSAL:
                raise
            edit, _ = read_proposals.last_edit(self.workspace, proposal.id)
            by = f" {edit.who} last edited its {edit.detail}." if edit else ""
            raise StaleError(
                f"the proposal has changed since you saw it, so nothing was done.{by} "
                "Read it as it is now, and then try again"
            ) from refusal

    def propose(self, content: RuleContent) -> Preview:
        return self.preview(proposal_named(decide(self.workspace, ProposeRule, content=content)))


def _terms(content: RuleContent) -> str:
    """Stands for what a person edits. The examples follow the evidence."""
    fields = Changes.model_fields.keys() - {"examples"}
    return content_id(content.model_dump(mode="json", include=fields))
