"""Finding where a store has drifted from what it is derived from. Nothing here writes to one."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from sqlalchemy import Table, select

from rulewheel.ids import content_id
from rulewheel_projections.projection import PAGE, Key, Projection, updates_after
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.refold import Advance, fold_journal
from rulewheel_projections.sql.schema import STATE, documents
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.store import Store

_PATIENCE_SECONDS = 5
Fault = Literal["missing", "stale", "extra"]


@dataclass(frozen=True, order=True)
class Drift:
    store: str
    project: str
    fault: Fault
    kind: str
    id: str


def state_drift(store: Store, project: str, advance: Advance) -> list[Drift]:
    """The journal is folded into a scratch file from one snapshot, so no writer has to wait."""
    with (
        TemporaryDirectory() as folder,
        closing(Database.at(Path(folder) / "scratch.db")) as scratch,
        store.reading(project) as actual,
        scratch.writing() as connection,
    ):
        expected = Project(connection, project)
        fold_journal(actual.journal, expected, advance)
        return [
            Drift("state", project, fault, table.name, "/".join(map(str, key)))
            for table in STATE
            for fault, key in _differing(_rows(expected, table), _rows(actual, table))
        ]


def server_drift(store: Store, projection: Projection, project: str) -> list[Drift]:
    """What is merely on its way is no drift, provided that the follower does get there."""
    follower = Follower(store.database, projection.name)
    suspects = _compared(store, projection, project)
    if suspects:
        with store.reading(project) as state:
            last = state.steps.last()
        _await(follower, project, last)
        with follower.turn(project):
            # Steps after `last` came while this ran. What they changed cannot be judged yet.
            again = _compared(store, projection, project, newest=last)
        suspects = {key: fault for key, fault in again.items() if key in suspects}
    return sorted(Drift(projection.name, project, fault, *key) for key, fault in suspects.items())


def _await(follower: Follower, project: str, step: int) -> None:
    """For as long as it keeps moving: a long backlog is no drift either."""
    reached, moved = follower.reached(project), time.monotonic()
    while reached < step and time.monotonic() - moved < _PATIENCE_SECONDS:
        time.sleep(0.1)
        if (now := follower.reached(project)) != reached:
            reached, moved = now, time.monotonic()


def _compared(
    store: Store, projection: Projection, project: str, newest: int | None = None
) -> dict[Key, Fault]:
    held = {key: content_id(record) for key, record in projection.scan(project)}
    faults: dict[Key, Fault] = {}
    seen: set[Key] = set()
    since, more = 0, True
    while more:
        updates, since = updates_after(store, projection, project, since)
        more = len(updates) >= PAGE
        for update in updates:
            seen.add(update.key)
            faults.pop(update.key, None)
            wanted, found = update.record and content_id(update.record), held.get(update.key)
            if wanted != found and (newest is None or update.sequence <= newest):
                faults[update.key] = "missing" if not found else "stale" if wanted else "extra"
    extra: Fault = "extra"
    return faults | dict.fromkeys(held.keys() - seen, extra)


Keyed = Iterator[tuple[tuple[Any, ...], tuple[Any, ...]]]


def _rows(project: Project, table: Table) -> Keyed:
    keys = [column for column in table.primary_key if column.name != "project"]
    keys = [table.c.kind, table.c.id] if table is documents else keys
    values = [column for column in table.c if not column.primary_key]
    query = select(*keys, *(column.label(None) for column in values)).order_by(*keys)
    query = query.where(table.c.project == project.name).execution_options(yield_per=2000)
    for row in project.connection.execute(query):
        yield tuple(row[: len(keys)]), tuple(row[len(keys) :])


def _differing(expected: Keyed, actual: Keyed) -> Iterator[tuple[Fault, tuple[Any, ...]]]:
    """Both are in key order."""
    wanted, found = next(expected, None), next(actual, None)
    while wanted or found:
        if wanted and (not found or wanted[0] < found[0]):
            yield "missing", wanted[0]
            wanted = next(expected, None)
        elif found and (not wanted or found[0] < wanted[0]):
            yield "extra", found[0]
            found = next(actual, None)
        else:
            if wanted and wanted != found:
                yield "stale", wanted[0]
            wanted, found = next(expected, None), next(actual, None)
