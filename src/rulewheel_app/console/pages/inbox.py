"""The pending proposals, and deciding them."""

from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response

from rulewheel.domain.proposals import Proposal, Status
from rulewheel.errors import OutageError, RulewheelError
from rulewheel_app.console.edit_form import changes_in
from rulewheel_app.console.pager import PageNumber, Pager
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Anyone, Maintainer, Reader, Visit
from rulewheel_app.services.capture.read_corrections import count_corrections
from rulewheel_app.services.personal.approve import approve_as_personal, became
from rulewheel_app.services.reading.progress import count_waiting
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.review.ranking import AT_A_TIME, Ranking
from rulewheel_app.services.review.replay.memory import ReplayMemory
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter()
View = Literal["", "cards", "list"]
_LONG_LIST, _ROWS = 20, 200
_CHANGED = "It has changed since you saw it, so it was not approved. Please read it again."


@dataclass(frozen=True)
class _Place:
    """Where in the inbox the person is. With `is_part`, only one entry is asked for."""

    request: Request
    number: PageNumber = 1
    view: View = ""
    is_part: Annotated[bool, Header(alias="Rulewheel-Part")] = False

    @property
    def memory(self) -> ReplayMemory:
        memory: ReplayMemory = self.request.app.state.replays
        return memory

    def link(self, visit: Visit, path: str, **query: object) -> str:
        return visit.link(path, "", number=self.number, view=self.view, **query)


Place = Annotated[_Place, Depends(_Place)]


@router.get("/")
def inbox(
    visit: Anyone,
    place: Place,
    decided: str = "",
    start: Annotated[int | None, Query(ge=0)] = None,
) -> Response:
    if not visit.may("reader"):
        return see(visit.link("/feedback"))
    ranking = Ranking(workspace := visit.own_view, place.memory)
    total = len(ranking.proposals)
    view = place.view or ("list" if total > _LONG_LIST else "cards")
    pager = Pager(place.number, _ROWS if view == "list" else AT_A_TIME, total)
    start = start if start is not None and start < total else pager.offset
    shown = ranking.proposals[start:][: pager.size]
    last = Review(workspace).as_offered(decided) if decided.isalnum() else None
    return page(
        "inbox",
        visit,
        place=replace(place, view=view, number=pager.number),
        rows=ranking.rows(shown) if view == "list" else (),
        previews=() if view == "list" else ranking.previews(shown),
        pager=pager,
        start=start,
        has_more=start + len(shown) < total,
        decided=last,
        personal_rule=last and became(last),
        corrections=0 if total else count_corrections(workspace),
        tasks=0 if total else count_waiting(workspace),
    )


@router.get("/proposals/{proposal_id}")
def proposal(visit: Reader, place: Place, proposal_id: str, edited: bool = False) -> Response:
    return _shown(visit, place, proposal_id, edited=edited)


@router.post("/proposals/{proposal_id}/{action}")
def decide(
    visit: Maintainer,
    place: Place,
    proposal_id: str,
    action: Literal["approve", "dismiss", "edit"],
) -> Response:
    review, form = Review(visit.own_view, place.memory), visit.form
    found, digest = review.proposal(proposal_id), form["digest"] or None
    enforce = form["enforce"] == "true" or form["personal"] == "enforced"
    try:
        _require_undecided(found, action, visit)
        if action == "edit":
            review.edit(found, changes_in(form, found.draft.content), digest)
        elif action == "dismiss":
            review.dismiss(found, form["reason"].strip() or None, digest)
        elif form["personal"]:
            if not review.workspace.has_personal_rules:
                raise HTTPException(403, "a personal rule is made on a machine of your own")
            approve_as_personal(review, found, digest or "none", enforce)
        else:
            # A stale digest is sent too, so that its refusal is on the record.
            review.approve(found, digest or "none", enforce)
            if unwritten := sync_for_server(visit.workspace):
                visit.form.clear()
                return _shown(visit, place, found.id, Failure(HTTPStatus.CONFLICT, unwritten))
    except OutageError:
        raise
    except RulewheelError as refusal:
        failed = failure(refusal)
        if action == "approve" and found.status is Status.PENDING and digest != found.digest:
            failed = failed._replace(message=_CHANGED)
        return _shown(visit, place, found.id, failed, opened=action)
    if place.is_part:
        visit.form.clear()
        return _shown(visit, place, found.id, edited=action == "edit", enforced=enforce)
    if action == "edit":
        return see(visit.link(f"/proposals/{found.id}", edited="true"))
    return see(place.link(visit, "/", decided=found.id))


def _require_undecided(found: Proposal, action: str, visit: Visit) -> None:
    """The same decision again is no fault. Another reason, or other content, would go unseen."""
    reason, digest = visit.form["reason"].strip(), visit.form["digest"]
    is_repeat = digest in ("", found.digest) and reason in ("", found.reason)
    if found.status is not Status.PENDING and (action == "edit" or not is_repeat):
        raise RulewheelError(f"the proposal was already {found.status} by {found.decided_by}")


def _shown(
    visit: Visit,
    place: _Place,
    proposal_id: str,
    failed: Failure | None = None,
    edited: bool = False,
    opened: str = "",
    enforced: bool = False,
) -> Response:
    review = Review(visit.own_view, place.memory)
    found, preview = review.proposal(proposal_id), review.preview(proposal_id)
    return page(
        "entry" if place.is_part else "proposal",
        visit,
        failed,
        place=place,
        preview=preview,
        personal_rule=became(found),
        edited=edited,
        opened=opened,
        enforced=enforced and preview.check.runs,
    )
