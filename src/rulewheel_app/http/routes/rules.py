"""Reading and searching rules, and their bundle."""

from typing import Annotated, Literal

import fastapi

from rulewheel.domain.rules import Maturity, Severity
from rulewheel.domain.search import Kind, Query
from rulewheel.domain.values import Name
from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.http.callers import AnyRole, Reader
from rulewheel_app.http.pages import Items, Page, Paging
from rulewheel_app.services.review.views import RuleView
from rulewheel_app.services.rules import read_rules
from rulewheel_app.services.sync.rules_in_force import own_bundle

router = fastapi.APIRouter(tags=["rules"])


@router.get("/rules")
def list_rules(
    caller: Reader, paging: Paging, maturity_level: Maturity | None = None
) -> Page[RuleView]:
    """The oldest first."""
    window = paging.page_size, paging.offset
    return paging.of(*read_rules.list_rules(caller.workspace(), False, maturity_level, *window))


@router.get("/rules/{rule_id}")
def get_rule(caller: Reader, rule_id: str) -> RuleView:
    workspace = caller.workspace()
    return read_rules.view_of(workspace, read_rules.rule_named(workspace, rule_id))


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
    found = read_rules.search_documents(workspace, query)
    return Items(items=[one.as_json() for one in found], total=len(found))


@router.get("/bundle")
def get_bundle(caller: AnyRole) -> Bundle:
    """The rules in force, the most useful first. A hook's token, a producer's, may read it."""
    return own_bundle(caller.workspace())
