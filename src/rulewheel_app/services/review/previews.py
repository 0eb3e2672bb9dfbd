"""All that a person sees before approving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import RuleContent
from rulewheel.learning.comparing.conflicts import Rivals
from rulewheel.learning.synthesis.repository_hits import Trial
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
from rulewheel_app.services.review.briefs import (
    Brief,
    Other,
    PreviewConflict,
    ShownCorrection,
    briefs_of,
    conflicts_with,
)
from rulewheel_app.services.review.replay.memory import ReplayMemory
from rulewheel_app.services.review.replay.results import Replay
from rulewheel_app.services.review.repository_objections import repository_of
from rulewheel_app.services.review.views import ProposalView
from rulewheel_app.services.sync.rules_in_force import other_levels
from rulewheel_app.services.sync.sync_files import home_of
from rulewheel_app.services.workspace import Workspace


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
        briefs = briefs_of(state, state.proposals.having(status, limit, offset))
    return previews_of(workspace, briefs)


def previews_of(
    workspace: Workspace, briefs: Sequence[Brief], memory: ReplayMemory | None = None
) -> list[Preview]:
    packs, personal = other_levels(workspace, workspace.folder)
    others: list[Other] = [
        ("rule", r.id, r) for r in (*(r for r in packs if r.in_force), *personal)
    ]
    rivals = Rivals([content for *_, content in others])
    here = _Surroundings(
        workspace.deployment.settings.destinations,
        home_of(workspace) is not None,
        repository_of(workspace) if briefs else None,
        (memory or ReplayMemory()).replays_of(workspace, [one.proposal for one in briefs]),
        PersonalOffers(workspace),
    )
    return [_preview(one, [others[n] for n in rivals.of(one.view)], here) for one in briefs]


@dataclass(frozen=True)
class _Surroundings:
    customs: Sequence[CustomDestination]
    syncs: bool
    repository: RepositoryTrial | None
    replays: Mapping[str, Replay]
    offers: PersonalOffers


def _preview(brief: Brief, others: Sequence[Other], here: _Surroundings) -> Preview:
    proposal, changed = brief.proposal, brief.changed
    content, is_pending = proposal.draft.content, proposal.status is Status.PENDING
    trial = here.repository.run(content) if here.repository and is_pending else None
    prompt = public_prompt(content, brief.prompt, here.customs)
    route = route_of(content, prompt, here.customs)
    return Preview(
        **dict(brief.view),
        digest=brief.digest,
        source=source_of(proposal, len(brief.evidence)),
        evidence=brief.evidence,
        replaces=changed.content if changed and is_pending else None,
        destination=destination_of(proposal, brief.view.project_id, route, prompt, here.syncs),
        enforcement=enforcement_of(proposal, changed, trial),
        trial=trial,
        personal=here.offers.of(proposal),
        replay=here.replays.get(proposal.id),
        conflicts=(*brief.conflicts, *conflicts_with(proposal, others)),
    )
