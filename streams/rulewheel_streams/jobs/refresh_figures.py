"""Bringing the rules' figures in Neo4j up to date, by the clock and never for each verdict."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError
from rulewheel_projections.graph.neo4j import Neo4jGraph
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.followers import Follower, last_positions, last_steps
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.rule_figures import figures_of
from rulewheel_streams.jobs.shared_lessons import SharedLessons

_BEGAN = "began"
_REST = timedelta(hours=1)


class FigureRefresher:
    """One worker takes each round, a project at a time, so that its other work goes on."""

    def __init__(self, context: Context, graph: Neo4jGraph) -> None:
        self._context = context
        lessons = SharedLessons(context.store, context.embedder, context.notify)
        self._rounds = _Rounds(context.store, graph, lessons, context.clock)
        self._round: Iterator[None] = iter(())
        self._next_look = 0.0

    def one_pass(self) -> bool:
        """Returns whether there was anything to do."""
        for _ in self._round:
            return True
        if self._claimed():
            self._round = self._rounds.one()
            return True
        return False

    def _claimed(self) -> bool:
        database, every = self._context.store.database, self._context.graph_refresh
        if time.monotonic() < self._next_look:
            return False
        schedule = Bookmarks(database, "", "figures")
        with database.turn("figures"):
            # A clock that was set back does not put it off.
            waited = abs(time.time() - float(schedule.all().get(_BEGAN, 0)))
            if waited >= every:
                schedule.put({_BEGAN: str(time.time())})
        self._next_look = time.monotonic() + (every if waited >= every else every - waited)
        return waited >= every


def refresh_figures(store: Store, graph: Neo4jGraph, clock: Callable[[], datetime]) -> None:
    """A whole round, which calls no model."""
    deque(_Rounds(store, graph, SharedLessons(store, None, lambda _: None), clock).one(), maxlen=0)


class _Rounds:
    """A project in which nothing has happened is looked at once an hour, as its figures age."""

    def __init__(
        self, store: Store, graph: Neo4jGraph, shared: SharedLessons, clock: Callable[[], datetime]
    ) -> None:
        self._store = store
        self._graph = graph
        self._shared = shared
        self._clock = clock
        self._written: dict[str, tuple[int, dict[str, str]]] = {}
        self._lessons: tuple[object, dict[str, dict[str, str]]] = None, {}
        self._whole_at = self._dated = datetime.min.replace(tzinfo=UTC)

    def one(self) -> Iterator[None]:
        began, database = self._clock(), self._store.database
        follower, dated = Follower(database, Role.GRAPH.value), self._graph.figures_at()
        # A server that was wiped or set back has lost the last round's date too.
        if abs(began - self._whole_at) > _REST or not dated or dated < self._dated:
            self._written, self._lessons, self._whole_at = {}, (None, {}), began
        positions, lessons = last_positions(database), self._lessons_by_project()
        # A writer may commit out of order, and the graph may lack a rule to write figures on.
        unsettled, failures = self._store.being_written(positions), []
        unsettled |= {lag.project for lag in follower.behind()}
        for project, position in positions.items():
            if self._written.get(project) == (now := (position, lessons.get(project, {}))):
                continue
            try:
                self._write(follower, project, now[1])
                if project not in unsettled:
                    self._written[project] = now
            except OutageError:
                raise
            except Exception as error:  # noqa: BLE001 - raised below, after the other projects
                failures.append(error)
            yield
        if failures:
            raise failures[0]
        self._graph.date_figures(began)
        self._dated = began

    def _write(self, follower: Follower, project: str, lessons: dict[str, str]) -> None:
        with follower.turn(project):
            with self._store.reading(project) as state:
                figures = figures_of(state, self._clock()) if state.rules.any() else None
            if figures is not None:
                self._graph.write_figures(project, figures, lessons)

    def _lessons_by_project(self) -> dict[str, dict[str, str]]:
        """Only a step changes a rule."""
        if self._lessons[0] != (steps := last_steps(self._store.database)):
            lessons = defaultdict[str, dict[str, str]](dict)
            for lesson in self._shared.find():
                for rule in lesson.rules:
                    lessons[rule.project][rule.rule_id] = lesson.id
            self._lessons = steps, lessons
        return self._lessons[1]
