"""What the rules have achieved, and whether the pipeline is well."""

from typing import Literal

from fastapi import APIRouter, Response

from rulewheel.errors import RulewheelError
from rulewheel_app.console.pager import PageNumber, sliced
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Maintainer, Reader, Visit
from rulewheel_app.services.admin import dead_letters
from rulewheel_app.services.reports.overview import lags_of, overview_of

router = APIRouter()
_PAGE_SIZE = 10


@router.get("/overview")
def overview(visit: Reader, number: PageNumber = 1, letter: PageNumber = 1) -> Response:
    return _page(visit, None, number, letter)


@router.post("/dead-letters/{letter_id}/{action}")
def deal_with(
    visit: Maintainer,
    letter_id: str,
    action: Literal["retry", "discard"],
    number: PageNumber = 1,
    letter: PageNumber = 1,
) -> Response:
    workspace = visit.workspace
    try:
        chosen = dead_letters.chosen_letters(workspace, [letter_id], visit.caller.is_operator)
        if action == "discard":
            dead_letters.discard(workspace, chosen)
        else:
            dead_letters.retry(workspace, chosen)
            listed = dead_letters.chosen_letters(workspace, (), visit.caller.is_operator)
            if again := next((one for one in listed if one.event == chosen[0].event), None):
                raise RulewheelError(f"it is still set aside: {again.reason}")
    except RulewheelError as refusal:
        return _page(visit, failure(refusal), number, letter)
    return see(visit.link("/overview", "letters", number=number, letter=letter))


def _page(visit: Visit, failed: Failure | None, number: int = 1, letter: int = 1) -> Response:
    whole = overview_of(visit.own_view)
    attention, pager = sliced(whole.attention, number, _PAGE_SIZE)
    set_aside = dead_letters.chosen_letters(visit.workspace, (), visit.caller.is_operator)
    listed, letter_pager = sliced(set_aside, letter, _PAGE_SIZE)
    return page(
        "overview",
        visit,
        failed,
        whole=whole,
        lags=lags_of(visit.workspace),
        attention=attention,
        pager=pager,
        letters=listed,
        letter_pager=letter_pager,
    )
