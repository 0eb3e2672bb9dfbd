"""Reading and searching rules."""

from typing import Annotated, Literal

import fastapi

from rulewheel.domain.rules import Maturity, Severity
from rulewheel.domain.values import Name
from rulewheel_app.http.callers import Reader
from rulewheel_app.http.pages import Items, Page, Paging
from rulewheel_app.http.problems import looking_up
from rulewheel_app.services.review.views import RuleView, rule_views
from rulewheel_projections.search.documents import Kind, Query

router = fastapi.APIRouter(tags=["rules"])


@router.get("/rules")
def list_rules(
    caller: Reader, paging: Paging, maturity_level: Maturity | None = None
) -> Page[RuleView]:
    """The oldest first."""
    with caller.workspace().reading() as state:
        rules = [r for r in state.rules.by_id().values() if maturity_level in (None, r.maturity)]
        return paging.of(rule_views(state, rules[paging.offset :][: paging.page_size]), len(rules))


@router.get("/rules/{rule_id}")
def get_rule(caller: Reader, rule_id: str) -> RuleView:
    with caller.workspace().reading() as state, looking_up():
        rule = state.rules.get(state.rules.full_id(rule_id))
        (view,) = rule_views(state, [rule] if rule else [])
    return view


@router.get("/search")
def search(
    caller: Reader,
    q: Annotated[str, fastapi.Query(max_length=1000, description="All words must occur.")] = "",
    kind: Kind | Literal["all"] = Kind.RULE,
    status: Name | None = None,
    severity: Severity | None = None,
    language: Name | None = None,
    repo: Name | None = None,
    limit: Annotated[int, fastapi.Query(ge=1, le=1000)] = 20,
) -> Items[dict[str, object]]:
    """The best match first."""
    workspace, wanted = caller.workspace(), kind if isinstance(kind, Kind) else None
    query = Query(q, wanted, status, severity, language, repo, limit)
    found = workspace.deployment.search(workspace.project).find(workspace.project, query)
    return Items(items=[one.as_json() for one in found], total=len(found))
