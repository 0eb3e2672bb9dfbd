"""A server that holds a copy of the rules, proposals and corrections, and how it is kept up."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

from rulewheel.domain.search import Kind
from rulewheel_projections.sql.database import take_lock
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.state.documents import StampedDocument
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.store import Store

Key = tuple[Kind, str]
# JSON values, equal exactly when the server holds what it should.
Record = Mapping[str, object]
PAGE = 500


@dataclass(frozen=True)
class Update:
    """No record means that it is gone. `sequence` is the step that last changed it."""

    key: Key
    sequence: int
    record: Record | None


class Projection(Protocol):
    """Every call raises OutageError when the server cannot be used."""

    @property
    def name(self) -> str: ...

    def prepare(self, if_empty: Callable[[], None]) -> None:
        """Make its index or constraints. On an empty server, `if_empty` is called before that."""

    def records(self, state: Project, entries: Sequence[StampedDocument]) -> list[Record]:
        """What the server should hold for each of these, none of which is gone."""

    def write(self, project: str, updates: Sequence[Update]) -> None:
        """Safe to repeat. When it returns, readers see the updates."""

    def scan(self, project: str) -> Iterator[tuple[Key, Record]]:
        """What the server really holds, in any order. It changes nothing."""

    def projects(self) -> list[str]:
        """Those of which the server holds anything."""

    def stand_in(self, label: str) -> Self:
        """A prepared twin for a rebuild to fill, unseen by readers. Or itself, if it has none."""

    def switch_to(self, label: str) -> None:
        """Have readers see the twin, all at once. Safe to repeat."""

    def close(self) -> None: ...


@runtime_checkable
class KeepsPosition(Protocol):
    """A server that notes how far it has come itself, so that an older dump of it shows its age."""

    def positions(self, project: str | None = None) -> dict[str, int]:
        """The last step that it holds of this project, or of each."""

    def advance(self, project: str, since: int, reached: int) -> None:
        """Unless it no longer holds all up to `since`: then the gap must stay visible."""


def updates_after(
    store: Store, projection: Projection, project: str, since: int
) -> tuple[list[Update], int]:
    """The next page of updates, and the step that they bring the projection up to."""
    with store.reading(project) as state:
        entries = state.documents.changed(since, PAGE)
        present = [entry for entry in entries if not entry.gone]
        records = dict(
            zip((e.key for e in present), projection.records(state, present), strict=True)
        )
        reached = entries[-1].sequence if len(entries) >= PAGE else state.steps.last()
    return [Update(entry.key, entry.sequence, records.get(entry.key)) for entry in entries], reached


def copy_page(store: Store, projection: Projection, follower: Follower, project: str) -> bool:
    """Returns whether there may be more. The caller has the project's turn."""
    with _gate(store, follower.name, shared=True):
        since, is_live = follower.reached(project), follower.name == projection.name
        keeper = projection if is_live and isinstance(projection, KeepsPosition) else None
        if keeper:
            since = min(since, keeper.positions(project).get(project, 0))
        updates, reached = updates_after(store, projection, project, since)
        if updates:
            projection.write(project, updates)
        if keeper:
            keeper.advance(project, since, reached)
        follower.reach(project, reached)
    return len(updates) >= PAGE


def prepare(store: Store, projection: Projection) -> None:
    """A server that was wiped or set back is filled again by its follower, with nobody asking."""
    follower = Follower(store.database, projection.name)
    with paused(store, projection):  # or a page under way would put its old position back
        projection.prepare(follower.start_over)
        if isinstance(projection, KeepsPosition):
            held = projection.positions()
            for project, reached in follower.positions().items():
                if held.get(project, 0) < reached:
                    follower.reach(project, held.get(project, 0))


def paused(store: Store, projection: Projection) -> AbstractContextManager[None]:
    """Its live follower copies nothing meanwhile, in any project. Wait for no turn inside."""
    return _gate(store, projection.name, shared=False)


@contextmanager
def _gate(store: Store, follower: str, shared: bool) -> Iterator[None]:
    with store.database.reading() as connection:
        take_lock(connection, f"copying {follower}", shared)
        yield
