"""The projects, and each one's public changes."""

from typing import Annotated

from fastapi import APIRouter, Query

from rulewheel_app.http.callers import AnyRole, Reader
from rulewheel_app.http.pages import Items
from rulewheel_app.services.reports.projects import ProjectSummary, all_projects
from rulewheel_app.services.reports.public_changes import ChangePage, changes_after

router = APIRouter(tags=["projects"])


@router.get("/projects")
def list_projects(caller: Reader) -> Items[ProjectSummary]:
    """All that the token is for."""
    found = all_projects(caller.own.deployment, caller.may_see)
    return Items(items=found, total=len(found))


@router.get("/changes")
def list_changes(
    caller: AnyRole,
    after: Annotated[int, Query(ge=0, le=2**62, description="The last page's `next`.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> ChangePage:
    """What became of proposals and rules, the oldest first."""
    return changes_after(caller.workspace(), after, limit)
