"""Deriving a project's state afresh from its journal."""

from collections.abc import Callable
from itertools import chain

from sqlalchemy import delete

from rulewheel.batches import batches
from rulewheel.events.envelope import Topic
from rulewheel_projections.sql.fold import fold
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.schema import STATE
from rulewheel_projections.sql.state import evaluations
from rulewheel_projections.sql.state.project import Project

_BATCH = 200
_USUAL_KIB, _REFOLDING_KIB = 2000, 400_000
Advance = Callable[[int], None]


def refold(project: Project, advance: Advance = lambda _: None, passes: bool = True) -> int:
    """Within a writer's transaction, so readers see the old state until the new one is whole.

    Most of a journal is passes. Without `passes` they are not read, and the counts stay.
    """
    project.hold_verdicts()
    _cache(project, _REFOLDING_KIB)
    for table in STATE:
        if passes or table not in evaluations.TABLES:
            project.connection.execute(delete(table).where(table.c.project == project.name))
    project.rules.restamp()
    count = fold_journal(project.journal, project, advance, passes)
    _cache(project, _USUAL_KIB)
    return count


def fold_journal(journal: Journal, into: Project, advance: Advance, passes: bool = True) -> int:
    """The reports come last, when all the rules that they may name are known."""
    events = chain(journal.steps_and_inputs(), journal.events(Topic.VERDICTS, passes=passes))
    count = 0
    for batch in batches(events, _BATCH):
        fold(into, batch)
        count += len(batch)
        advance(count)
    return count


def _cache(project: Project, kib: int) -> None:
    """What SQLite cannot hold it spills to its log, where each page gets ever slower to find."""
    if project.connection.dialect.name == "sqlite":
        project.connection.exec_driver_sql(f"PRAGMA cache_size = -{kib}")
