"""Reading proposals, and deciding them."""

from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import Maturity, Rationale
from rulewheel.domain.values import Name
from rulewheel.errors import OutageError, RulewheelError, StaleError, WrongCallError
from rulewheel.events.inputs import Changes
from rulewheel_app.http.callers import Maintainer, Reader
from rulewheel_app.http.pages import Page, Paging
from rulewheel_app.http.problems import Problem, ProblemBody
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.review.previews import Preview, list_previews
from rulewheel_app.services.review.read_proposals import count_proposals
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter(tags=["proposals"])


class Approval(BaseModel):
    digest: Name | None = Field(None, description="Of the preview that the person saw.")
    enforce: bool = Field(False, description="Skip the shadow: a rule with a check starts stable.")
    project_id: Name | None = None


class Editing(BaseModel):
    changes: Changes
    digest: Name | None = Field(None, description="Of the preview that the person saw.")
    project_id: Name | None = None


class Dismissal(BaseModel):
    digest: Name | None = Field(None, description="Of the preview that the person saw.")
    reason: Rationale | None = None
    project_id: Name | None = None


class Dismissed(BaseModel):
    proposal_id: str
    status: Status


class Approved(ProblemBody, Dismissed):
    rule_id: str
    maturity_level: Maturity


class PreviewNeeded(Problem):
    preview: Preview


_STALE: dict[int | str, dict[str, Any]] = {
    428: {"model": PreviewNeeded, "description": "The digest is stale."}
}


@router.get("/feedback/proposals")
def list_proposals(
    caller: Reader, paging: Paging, status: Status | Literal["all"] = "all"
) -> Page[Preview]:
    """The best supported first, each with its evidence and its digest."""
    wanted = status if isinstance(status, Status) else None
    workspace = caller.workspace()
    found = list_previews(workspace, wanted, paging.page_size, paging.offset)
    return paging.of(found, count_proposals(workspace, wanted))


@router.get("/feedback/proposals/{proposal_id}")
def get_proposal(caller: Reader, proposal_id: str) -> Preview:
    return Review(caller.workspace()).preview(proposal_id)


@router.post(
    "/feedback/proposals/{proposal_id}/approve",
    response_model=Approved,
    responses={428: {"model": PreviewNeeded, "description": "The digest is missing or stale."}},
)
def approve(
    caller: Maintainer, proposal_id: str, body: Approval | None = None
) -> Approved | JSONResponse:
    body = body or Approval()
    review = Review(caller.workspace(body.project_id))
    proposal = review.proposal(proposal_id)
    if body.digest is None and proposal.status is Status.PENDING:
        cause = "read the preview, then send its digest"
        return _preview_needed(cause, review.preview(proposal.id))
    try:
        # A stale digest is sent too, so that its refusal is on the record.
        rule = review.approve(proposal, body.digest or proposal.digest, body.enforce)
    except OutageError:
        raise
    except RulewheelError as refusal:
        preview = review.preview(proposal.id)
        if preview.status is Status.PENDING and preview.digest != body.digest:
            return _preview_needed(str(refusal), preview)
        raise
    return Approved(
        proposal_id=proposal.id,
        status=Status.APPROVED,
        rule_id=rule.id,
        maturity_level=rule.maturity,
        files_not_written=sync_for_server(review.workspace),
    )


@router.post("/feedback/proposals/{proposal_id}/edit", response_model=Preview, responses=_STALE)
def edit(caller: Maintainer, proposal_id: str, body: Editing) -> Preview | JSONResponse:
    if not body.changes.given():
        raise WrongCallError("`changes` names nothing to change")
    review = Review(caller.workspace(body.project_id))
    proposal = review.proposal(proposal_id)
    try:
        return review.edit(proposal, body.changes, body.digest)
    except StaleError as refusal:
        return _preview_needed(str(refusal), review.preview(proposal.id))


@router.post(
    "/feedback/proposals/{proposal_id}/dismiss", response_model=Dismissed, responses=_STALE
)
def dismiss(
    caller: Maintainer, proposal_id: str, body: Dismissal | None = None
) -> Dismissed | JSONResponse:
    body = body or Dismissal()
    review = Review(caller.workspace(body.project_id))
    proposal = review.proposal(proposal_id)
    try:
        review.dismiss(proposal, body.reason, body.digest)
    except StaleError as refusal:
        return _preview_needed(str(refusal), review.preview(proposal.id))
    return Dismissed(proposal_id=proposal.id, status=Status.DISMISSED)


def _preview_needed(cause: str, preview: Preview) -> JSONResponse:
    return JSONResponse(PreviewNeeded(detail=cause, preview=preview).model_dump(mode="json"), 428)
