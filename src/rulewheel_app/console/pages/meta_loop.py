"""The meta-loop's steps."""

from functools import partial

from fastapi import APIRouter, Request, Response

from rulewheel.errors import RulewheelError
from rulewheel_app.console.pager import PageNumber, fetched
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Maintainer, Reader, Visit
from rulewheel_app.services.reports.meta_steps import past_steps, step_now

router = APIRouter()
_PATH = "/dashboard/meta-loop"
_PAGE_SIZE = 5


@router.get(_PATH)
def steps(visit: Reader, number: PageNumber = 1, ran: bool = False) -> Response:
    return _page(visit, None, number, ran)


@router.post(_PATH)
def run(request: Request, visit: Maintainer) -> Response:
    try:
        request.app.state.settings_watch.follow()
        step_now(visit.workspace)
    except RulewheelError as refusal:
        return _page(visit, failure(refusal))
    return see(visit.link(_PATH, ran="true"))


def _page(visit: Visit, failed: Failure | None, number: int = 1, ran: bool = False) -> Response:
    found, pager = fetched(partial(past_steps, visit.workspace), number, _PAGE_SIZE)
    return page("meta_loop", visit, failed, steps=found, pager=pager, ran=ran)
