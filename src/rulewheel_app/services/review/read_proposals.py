"""Listing proposals, the best supported first."""

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.audit import AuditEntry
from rulewheel.domain.proposals import Proposal, Status
from rulewheel_app.services.review.views import ProposalView, proposal_views
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace


@served(TokenRole.READER)
def list_proposals(workspace: Workspace, status: Status | None) -> list[ProposalView]:
    with workspace.reading() as state:
        return proposal_views(state, state.proposals.having(status))


def count_proposals(workspace: Workspace, status: Status | None = Status.PENDING) -> int:
    with workspace.reading() as state:
        return state.proposals.count(status)


@served(TokenRole.MAINTAINER)
def pending_proposals(workspace: Workspace) -> list[Proposal]:
    with workspace.reading() as state:
        return state.proposals.having(Status.PENDING)


@served(TokenRole.MAINTAINER)
def proposal_named(workspace: Workspace, prefix: str) -> Proposal:
    with workspace.reading() as state:
        proposal = state.proposals.get(state.proposals.full_id(prefix))
    assert proposal is not None
    return proposal


@served(TokenRole.MAINTAINER)
def last_edit(workspace: Workspace, full_id: str) -> tuple[AuditEntry | None, str]:
    """Also the name by which the journal knows the caller."""
    with workspace.reading() as state:
        return state.audit.last_edit(full_id), workspace.actor


@served(TokenRole.READER)
def evidence_paths(workspace: Workspace, full_id: str) -> list[str | None]:
    with workspace.reading() as state:
        return [member.path for member in state.edits.behind([full_id])[full_id]]
