"""The pending proposals, and deciding them."""

from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, Response

from rulewheel.domain.proposals import Proposal, Status
from rulewheel.errors import RulewheelError
from rulewheel_app.console.edit_form import changes_in
from rulewheel_app.console.pager import PageNumber, Pager
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Maintainer, Reader, Visit
from rulewheel_app.services.capture.read_corrections import count_corrections
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.review.ranking import AT_A_TIME, Ranking
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter()


@router.get("/")
def inbox(visit: Reader, number: PageNumber = 1, decided: str = "") -> Response:
    ranking = Ranking(workspace := visit.workspace)
    pager = Pager(number, AT_A_TIME, len(ranking.proposals))
    return page(
        "inbox",
        visit,
        previews=ranking.previews(ranking.proposals[pager.offset :][: pager.size]),
        pager=pager,
        decided=Review(workspace).as_offered(decided) if decided.isalnum() else None,
        corrections=0 if pager.total else count_corrections(workspace),
    )


@router.get("/proposals/{proposal_id}")
def proposal(visit: Reader, proposal_id: str, edited: bool = False) -> Response:
    return _alone(visit, proposal_id, None, edited)


@router.post("/proposals/{proposal_id}/{action}")
def decide(
    visit: Maintainer,
    proposal_id: str,
    action: Literal["approve", "dismiss", "edit"],
    number: PageNumber = 1,
) -> Response:
    review, form = Review(visit.workspace), visit.form
    found = review.proposal(proposal_id)
    try:
        if action == "edit":
            review.edit(found, changes_in(form, found.draft.content))
            return see(visit.link(f"/proposals/{found.id}", edited="true"))
        if action == "dismiss":
            review.dismiss(found, form["reason"].strip() or None)
        else:
            # A stale digest is sent too, so that its refusal is on the record.
            review.approve(found, form["digest"] or "none", form["enforce"] == "true")
            if unwritten := sync_for_server(visit.workspace):
                return _alone(visit, found.id, Failure(HTTPStatus.CONFLICT, unwritten))
    except RulewheelError as refusal:
        return _alone(
            visit, found.id, _explained(refusal, action, found, form["digest"]), open_=action
        )
    return see(visit.link("/", decided=found.id, number=number))


def _explained(refusal: RulewheelError, action: str, found: Proposal, digest: str) -> Failure:
    failed = failure(refusal)
    if action == "approve" and found.status is Status.PENDING and digest != found.digest:
        again = "It has changed since you saw it, so it was not approved. Please read it again."
        return failed._replace(message=again)
    return failed


def _alone(
    visit: Visit, proposal_id: str, failed: Failure | None, edited: bool = False, open_: str = ""
) -> Response:
    preview = Review(visit.workspace).preview(proposal_id)
    return page("proposal", visit, failed, preview=preview, edited=edited, opened=open_)
