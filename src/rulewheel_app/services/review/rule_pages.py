"""A page of the rules, found by words and filters."""

from dataclasses import dataclass

from rulewheel.domain.search import Kind, Query
from rulewheel.measures.standing import Standing
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.jobs.standings import standings_of

_MOST_MATCHES = 1000


@dataclass(frozen=True)
class RuleFilter:
    """`status` is a maturity, or `retired`. Without one, it stands for all in force."""

    words: str = ""
    status: str | None = None
    severity: str | None = None


def find_rules(
    workspace: Workspace, wanted: RuleFilter, limit: int, offset: int
) -> tuple[list[Standing], int]:
    """The best match first, or without words the newest. Also how many there are."""
    query = Query(wanted.words, Kind.RULE, wanted.status, wanted.severity, limit=_MOST_MATCHES)
    found = (
        workspace.deployment.search(workspace.project).find(workspace.project, query)
        if query.terms
        else None
    )
    with workspace.reading() as state:
        ids = state.rules.newest_ids(wanted.status, wanted.severity)
        if found is not None:
            fitting = set(ids)
            ids = [one.document.id for one in found if one.document.id in fitting]
        rules = list(filter(None, map(state.rules.get, ids[offset : offset + limit])))
        return standings_of(state, workspace.deployment.clock(), rules), len(ids)
