"""Questions for the graph."""

from typing import Annotated

from fastapi import APIRouter, Query

from rulewheel_app.http.callers import Reader
from rulewheel_app.http.problems import looking_up
from rulewheel_projections.graph.model import Conflicts, Hotspots, Lineage

router = APIRouter(tags=["graph"])


@router.get("/graph/lineage/{rule_id}")
def lineage(caller: Reader, rule_id: str) -> Lineage:
    """The corrections and proposals behind a rule, and the rules linked to it."""
    workspace = caller.workspace()
    with looking_up():
        with workspace.reading() as state:
            rule_id = state.rules.full_id(rule_id)
        return workspace.deployment.graph(workspace.project).lineage(workspace.project, rule_id)


@router.get("/graph/conflicts")
def conflicts(caller: Reader) -> Conflicts:
    workspace = caller.workspace()
    return workspace.deployment.graph(workspace.project).conflicts(workspace.project)


@router.get("/graph/hotspots")
def hotspots(caller: Reader, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> Hotspots:
    """The most corrected folders."""
    workspace = caller.workspace()
    return workspace.deployment.graph(workspace.project).hotspots(workspace.project, limit)
