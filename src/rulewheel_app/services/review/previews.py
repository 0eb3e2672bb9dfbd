"""All that a person sees before approving."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field

from rulewheel.domain.clusters import Member
from rulewheel.domain.proposals import AnalysisType, Proposal, Status
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value
from rulewheel.learning.clustering.windows import occasions
from rulewheel.learning.conflicts import Rivals, conflict, duplicate
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel.publication.offer import offered
from rulewheel.publication.public_rule import public
from rulewheel.syntax.languages import language_of
from rulewheel.text.redaction import redact
from rulewheel.text.redaction.moved_out import secrets_moved_out, without
from rulewheel_app.checking.repository_trial import RepositoryTrial
from rulewheel_app.config.destination_settings import CustomDestination
from rulewheel_app.destinations.routes import public_prompt, route_of
from rulewheel_app.services.personal.offers import PersonalOffer, PersonalOffers
from rulewheel_app.services.review.approval_explained import (
    Destination,
    destination_of,
    enforcement_of,
    source_of,
)
from rulewheel_app.services.review.replay.past import past_of
from rulewheel_app.services.review.replay.replay_checks import can_replay, replay
from rulewheel_app.services.review.replay.results import Replay
from rulewheel_app.services.review.repository_objections import repository_of
from rulewheel_app.services.review.views import ProposalView, proposal_view
from rulewheel_app.services.sync.rules_in_force import other_levels, prompt_behind
from rulewheel_app.services.sync.sync_files import home_of
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.project import Project

_EVIDENCE_SHOWN = 5
_Other = tuple[Literal["rule", "proposal"], str, RuleContent]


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


class Preview(ProposalView):
    """`evidence` is the newest of it. `replaces` is the rule as it stands, if one is changed.

    `source`, `destination.lines` and `enforcement` are sentences, the same wherever it is shown.
    """

    digest: str
    source: str
    evidence: tuple[ShownCorrection, ...]
    replaces: RuleContent | None
    destination: Destination
    enforcement: tuple[str, ...]
    conflicts: tuple[PreviewConflict, ...]
    trial: Trial | None = Field(description="Null if no repository of the project is at hand.")
    replay: Replay | None = Field(description="Of a pending check on commands or on conduct.")
    personal: PersonalOffer | None = Field(None, description="Only for the person at this machine.")


def list_previews(
    workspace: Workspace, status: Status | None, limit: int, offset: int
) -> list[Preview]:
    with workspace.reading() as state:
        return previews_of(workspace, state, state.proposals.having(status, limit, offset))


def previews_of(
    workspace: Workspace,
    state: Project,
    proposals: Sequence[Proposal],
    replayed: Mapping[str, Replay] | None = None,
) -> list[Preview]:
    """`replayed` spares reading the past again for those that it has."""
    replayed = dict(replayed or {})
    others: list[_Other] = [("rule", r.id, r.content) for r in state.rules.by_id().values()]
    others += [("proposal", p.id, p.draft.content) for p in state.proposals.having(Status.PENDING)]
    packs, personal = other_levels(workspace, workspace.folder)
    others += [("rule", r.id, r) for r in (*(r for r in packs if r.in_force), *personal)]
    rivals = Rivals([content for *_, content in others])
    here = _Surroundings(
        workspace.deployment.settings.destinations,
        home_of(workspace) is not None,
        repository_of(workspace) if proposals else None,
        replayed | replays_of(workspace, [one for one in proposals if one.id not in replayed]),
        PersonalOffers(workspace),
    )
    return [
        _preview(state, one, [others[n] for n in rivals.of(one.draft.content)], here)
        for one in proposals
    ]


def replays_of(workspace: Workspace, proposals: Sequence[Proposal]) -> dict[str, Replay]:
    contents = {
        one.id: offered(one).draft.content
        for one in proposals
        if one.status is Status.PENDING and one.draft.analysis_type is not AnalysisType.RETIRE_RULE
    }
    if not (tried := {id_: each for id_, each in contents.items() if can_replay(each.check)}):
        return {}
    with past_of(workspace) as past:
        return dict(zip(tried, replay(list(tried.values()), past), strict=True))


@dataclass(frozen=True)
class _Surroundings:
    customs: Sequence[CustomDestination]
    syncs: bool
    repository: RepositoryTrial | None
    replays: Mapping[str, Replay]
    offers: PersonalOffers


def _preview(
    state: Project, proposal: Proposal, others: Sequence[_Other], here: _Surroundings
) -> Preview:
    digest, proposal = proposal.digest, offered(proposal)
    content = proposal.draft.content
    is_tried = proposal.status is Status.PENDING
    trial = here.repository.run(content) if here.repository and is_tried else None
    members = state.edits.behind([proposal.id])[proposal.id]
    evidence = _evidence(state, occasions(members)[-_EVIDENCE_SHOWN:])
    changed = state.rules.get(proposal.draft.rule_id or "")
    first = state.edits.behind([changed.proposal_id])[changed.proposal_id] if changed else members
    prompt = public_prompt(content, prompt_behind(state, first), here.customs)
    route = route_of(content, prompt, here.customs)
    retires = proposal.draft.analysis_type is AnalysisType.RETIRE_RULE
    return Preview(
        **dict(proposal_view(state.name, proposal, members)),
        digest=digest,
        source=source_of(proposal, len(evidence)),
        evidence=evidence,
        replaces=public(changed.content) if changed and proposal.status is Status.PENDING else None,
        destination=destination_of(proposal, state.name, route, prompt, here.syncs),
        enforcement=enforcement_of(proposal, changed, trial),
        trial=trial,
        personal=here.offers.of(proposal),
        replay=here.replays.get(proposal.id),
        conflicts=() if retires else tuple(_conflicts(proposal, others)),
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


def _conflicts(proposal: Proposal, others: Sequence[_Other]) -> list[PreviewConflict]:
    own = {proposal.id, proposal.rule_id, proposal.draft.rule_id}
    return [
        PreviewConflict(kind=kind, id=id_, statement=public(content).statement, reason=reason)
        for kind, id_, content in others
        if id_ not in own
        if (
            reason := conflict(proposal.draft.content, content)
            or duplicate(proposal.draft.content, content)
        )
    ]
