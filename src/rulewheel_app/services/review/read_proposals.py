"""Listing proposals, the best supported first."""

from rulewheel.domain.proposals import Status
from rulewheel_app.services.review.views import ProposalView, proposal_views
from rulewheel_app.services.workspace import Workspace


def list_proposals(workspace: Workspace, status: Status | None) -> list[ProposalView]:
    with workspace.reading() as state:
        return proposal_views(state, state.proposals.having(status))


def count_proposals(workspace: Workspace, status: Status | None = Status.PENDING) -> int:
    with workspace.reading() as state:
        return state.proposals.count(status)
