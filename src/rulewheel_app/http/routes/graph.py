"""Questions for the graph."""

from typing import Annotated

from fastapi import APIRouter, Query

from rulewheel.domain.graph import Conflicts, Hotspots, Lineage
from rulewheel_app.http.callers import Reader
from rulewheel_app.services.rules.read_rules import conflicts_of, hotspots_of, lineage_of

router = APIRouter(tags=["graph"])


@router.get("/graph/lineage/{rule_id}")
def lineage(caller: Reader, rule_id: str) -> Lineage:
    """The corrections and proposals behind a rule, and the rules linked to it."""
    return lineage_of(caller.workspace(), rule_id)


@router.get("/graph/conflicts")
def conflicts(caller: Reader) -> Conflicts:
    return conflicts_of(caller.workspace())


@router.get("/graph/hotspots")
def hotspots(caller: Reader, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> Hotspots:
    """The most corrected folders."""
    return hotspots_of(caller.workspace(), limit)
