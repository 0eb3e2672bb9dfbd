"""Rebuilding a project's state from its journal."""

from collections.abc import Callable
from itertools import islice

from sqlalchemy import delete

from rulewheel.events.wire import decode
from rulewheel_projections.sql.fold import fold
from rulewheel_projections.sql.schema import STATE
from rulewheel_projections.sql.state.project import Project

_BATCH = 200


def refold(project: Project, advance: Callable[[int], None] = lambda _: None) -> int:
    """Within the caller's transaction, so readers see the old state until the new one is whole."""
    for table in STATE:
        project.connection.execute(delete(table).where(table.c.project == project.name))
    bodies, count = project.journal.bodies(), 0
    while batch := [decode(body) for body in islice(bodies, _BATCH)]:
        fold(project, batch)
        count += len(batch)
        advance(count)
    return count
