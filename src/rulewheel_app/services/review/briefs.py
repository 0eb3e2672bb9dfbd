"""What the journal has for a preview. The rest comes from the machine on which it is shown."""

import textwrap
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.clusters import Member
from rulewheel.domain.proposals import AnalysisType, Proposal, Status
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.domain.values import Value
from rulewheel.learning.clustering.windows import occasions
from rulewheel.learning.comparing.conflicts import Rivals, conflict, duplicate
from rulewheel.publication.offer import offered
from rulewheel.publication.public_rule import public
from rulewheel.syntax.languages import language_of
from rulewheel.text.redaction import redact
from rulewheel.text.redaction.moved_out import secrets_moved_out, without
from rulewheel_app.destinations.bundle import BundledPrompt
from rulewheel_app.services.review.views import ProposalView, proposal_view
from rulewheel_app.services.served import served
from rulewheel_app.services.sync.rules_in_force import prompt_behind
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.project import Project

_EVIDENCE_SHOWN = 5
Other = tuple[Literal["rule", "proposal"], str, RuleContent]


class ShownCorrection(Value):
    correction_id: str
    occurred_at: datetime
    author: str | None
    repo: str | None
    path: str | None
    wrong: str
    right: str
    reacted_to: str | None
    last_command: str | None
    score: int | None
    signals: tuple[str, ...]

    @property
    def reaction(self) -> str | None:
        """What the agent had done, in a line."""
        if self.reacted_to:
            return textwrap.shorten(self.reacted_to, 300, placeholder="…")
        if self.last_command:
            return f"The command: {textwrap.shorten(self.last_command, 300, placeholder='…')}"
        if self.path:
            return "The code marked - above."
        return f"The agent's use of: {self.wrong}" if self.wrong else None


class PreviewConflict(Value):
    kind: Literal["rule", "proposal"]
    id: str
    statement: str
    reason: str


class Brief(Value):
    """`proposal` is as it is offered, and `digest` is that of the stored one."""

    proposal: Proposal
    digest: str
    view: ProposalView
    evidence: tuple[ShownCorrection, ...]
    changed: Rule | None
    prompt: BundledPrompt | None
    conflicts: tuple[PreviewConflict, ...]


@served(TokenRole.READER)
def briefs_named(workspace: Workspace, prefixes: list[str], gone_too: bool = False) -> list[Brief]:
    """With `gone_too` the ids are whole, and one that has been merged away is passed over."""
    with workspace.reading() as state:
        named = map(
            state.proposals.get, prefixes if gone_too else map(state.proposals.full_id, prefixes)
        )
        return briefs_of(state, list(filter(None, named)))


def briefs_of(state: Project, proposals: Sequence[Proposal]) -> list[Brief]:
    others: list[Other] = [("rule", r.id, r.content) for r in state.rules.by_id().values()]
    others += [("proposal", p.id, p.draft.content) for p in state.proposals.having(Status.PENDING)]
    rivals = Rivals([content for *_, content in others])
    return [
        _brief(state, one, [others[n] for n in rivals.of(one.draft.content)]) for one in proposals
    ]


def _brief(state: Project, stored: Proposal, others: Sequence[Other]) -> Brief:
    proposal = offered(stored)
    members = state.edits.behind([proposal.id])[proposal.id]
    changed = state.rules.get(proposal.draft.rule_id or "")
    first = state.edits.behind([changed.proposal_id])[changed.proposal_id] if changed else members
    return Brief(
        proposal=proposal,
        digest=stored.digest,
        view=proposal_view(state.name, proposal, members),
        evidence=_evidence(state, occasions(members)[-_EVIDENCE_SHOWN:]),
        changed=changed and changed.model_copy(update={"content": public(changed.content)}),
        prompt=prompt_behind(state, first),
        conflicts=tuple(conflicts_with(proposal, others)),
    )


def _evidence(state: Project, members: Sequence[Member]) -> tuple[ShownCorrection, ...]:
    edits = state.edits.get([member.edit_id for member in members])
    placed = "correction_id", "occurred_at", "author", "repo", "path"
    said = {"reacted_to", "last_command", "score", "signals"}
    return tuple(
        ShownCorrection(
            **{name: getattr(member, name) for name in placed},
            **state.correction(member.correction_id).model_dump(include=said),
            # It may have been stored when less was redacted.
            wrong=redact(without(secrets_moved_out(edit.wrong, edit.right), edit.wrong), language),
            right=redact(edit.right, language),
        )
        for member in members
        for edit in [edits[member.edit_id]]
        for language in [language_of(edit.path or "")]
    )


def conflicts_with(proposal: Proposal, others: Sequence[Other]) -> list[PreviewConflict]:
    if proposal.draft.analysis_type is AnalysisType.RETIRE_RULE:
        return []
    own = {proposal.id, proposal.rule_id, proposal.draft.rule_id}
    return conflicts_of_content(proposal.draft.content, [o for o in others if o[1] not in own])


def conflicts_of_content(own: RuleContent, others: Sequence[Other]) -> list[PreviewConflict]:
    return [
        PreviewConflict(kind=kind, id=id_, statement=public(content).statement, reason=reason)
        for kind, id_, content in others
        if (reason := conflict(own, content) or duplicate(own, content))
    ]
