"""The meta-loop. What it reads comes in through `/events`."""

from fastapi import APIRouter, Request

from rulewheel_app.http.callers import Maintainer, Reader
from rulewheel_app.http.pages import Items, Page, Paging
from rulewheel_app.services.reports.meta_rules import MetaRuleView, meta_rules
from rulewheel_app.services.reports.meta_steps import MetaStepView, past_steps, step_now

router = APIRouter(tags=["meta-loop"])


@router.post("/meta/run")
def run_meta_step(request: Request, caller: Maintainer) -> MetaStepView:
    """Run one step now. A blocked one is still a 200."""
    request.app.state.settings_watch.follow()
    return step_now(caller.workspace())


@router.get("/meta/steps")
def list_meta_steps(caller: Reader, paging: Paging) -> Page[MetaStepView]:
    """The newest first."""
    return paging.of(*past_steps(caller.workspace(), paging.page_size, paging.offset))


@router.get("/meta/rules")
def list_meta_rules(request: Request, caller: Reader) -> Items[MetaRuleView]:
    request.app.state.settings_watch.follow_if_sound()
    rules = meta_rules(caller.workspace().deployment.settings.meta_loop)
    return Items(items=rules, total=len(rules))
