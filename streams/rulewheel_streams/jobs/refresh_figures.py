"""Bringing the rules' figures in Neo4j up to date, by the clock and never for each verdict."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from datetime import datetime

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError
from rulewheel_projections.graph.neo4j import Neo4jGraph
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.rule_figures import figures_of
from rulewheel_streams.jobs.shared_lessons import SharedLessons

_BEGAN = "began"


class FigureRefresher:
    """One worker takes each round, a project at a time, so that its other work goes on."""

    def __init__(self, context: Context, graph: Neo4jGraph) -> None:
        self._context = context
        self._graph = graph
        self._lessons = SharedLessons(context.store, context.embedder, context.notify)
        self._round: Iterator[None] = iter(())
        self._next_look = 0.0

    def one_pass(self) -> bool:
        """Returns whether there was anything to do."""
        for _ in self._round:
            return True
        if self._claimed():
            context = self._context
            self._round = _round(context.store, self._graph, self._lessons, context.clock)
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
    deque(_round(store, graph, SharedLessons(store, None, lambda _: None), clock), maxlen=0)


def _round(
    store: Store, graph: Neo4jGraph, shared: SharedLessons, clock: Callable[[], datetime]
) -> Iterator[None]:
    began, lessons = clock(), defaultdict[str, dict[str, str]](dict)
    for lesson in shared.find():
        for rule in lesson.rules:
            lessons[rule.project][rule.rule_id] = lesson.id
    failures = []
    for project in store.projects():
        try:
            with Follower(store.database, Role.GRAPH.value).turn(project):
                with store.reading(project) as state:
                    figures = figures_of(state, clock()) if state.rules.any() else None
                if figures is not None:
                    graph.write_figures(project, figures, lessons[project])
        except OutageError:
            raise
        except Exception as error:  # noqa: BLE001 - raised below, after the other projects
            failures.append(error)
        yield
    if failures:
        raise failures[0]
    graph.date_figures(began)
