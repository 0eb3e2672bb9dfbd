"""The roles that follow each project's steps. One pass each: the worker repeats them."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from functools import partial
from time import monotonic

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError
from rulewheel_projections.graph.neo4j import Neo4jGraph
from rulewheel_projections.projection import Projection, copy_page, prepare
from rulewheel_projections.sql.followers import Follower, last_steps
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.due_jobs import run_due_jobs, until_the_next_step
from rulewheel_streams.jobs.refresh_figures import FigureRefresher
from rulewheel_streams.jobs.sweep import sweep_if_due
from rulewheel_streams.metrics import PROCESSING
from rulewheel_streams.processors.draft import draft, due_clusters
from rulewheel_streams.processors.load_lessons import Lessons
from rulewheel_streams.reading.read_with_model import read_with_model
from rulewheel_streams.runners.overtaking import Overtaking

# Returns whether there was anything to do.
Pass = Callable[[], bool]
_REDRAFTS = 3
_SECONDS_BETWEEN_CHECKS = 10
_SECONDS_BETWEEN_READINGS = 60
_LONGEST_REST = timedelta(hours=1)


def drafting(context: Context, overtaking: Overtaking) -> Pass:
    idle = deque([Lessons()], maxlen=1)  # one cache is kept, and no two threads share it

    def draft_due(project: str) -> None:
        try:
            lessons = idle.pop()
        except IndexError:
            lessons = Lessons()
        due = set(due_clusters(context, project))
        for _ in range(_REDRAFTS):  # a draft is dropped when its cluster changes under it
            for cluster_id in sorted(due):
                draft(context, project, cluster_id, lessons)
            due = due and due.intersection(due_clusters(context, project))
        idle.append(lessons)

    return _after_each_step(context, Role.DRAFTING, draft_due, overtaking)


def wording(context: Context) -> Pass:
    read, looked = partial(read_with_model, context), monotonic()
    after_each_step = _after_each_step(context, Role.WORDING, read)
    turn = partial(Follower(context.store.database, Role.WORDING.value).turn, wait=False)

    def one_pass() -> bool:
        nonlocal looked
        # No step marks the end of a model's outage, or a person's consent.
        if context.reader and monotonic() - looked > _SECONDS_BETWEEN_READINGS:
            looked = monotonic()
            _each(context.store.projects(), turn, read)
        return after_each_step()

    return one_pass


def projecting(context: Context, projection: Projection) -> Pass:
    follower, checked = Follower(context.store.database, projection.name), float("-inf")
    figures = FigureRefresher(context, projection) if isinstance(projection, Neo4jGraph) else None

    def copy(project: str) -> None:
        with PROCESSING.labels(projection.name).time():
            copy_page(context.store, projection, follower, project)

    def one_pass() -> bool:
        nonlocal checked
        try:
            if monotonic() - checked > _SECONDS_BETWEEN_CHECKS:
                prepare(context.store, projection)
                checked = monotonic()
            copied = _each_behind(follower, copy)
            return bool(figures and figures.one_pass()) or copied
        except OutageError:
            checked = float("-inf")  # the server may come back empty
            raise

    return one_pass


def jobs(context: Context, overtaking: Overtaking) -> Pass:
    """A job falls due only with a project's next step, or by the clock. So an idle one rests."""
    database, looked = context.store.database, dict[str, tuple[int, datetime, timedelta]]()

    def may_be_due(project: str, step: int) -> bool:
        if project not in looked:
            return True
        then, at, rest = looked[project]
        return then != step or context.is_due(at) or abs(context.clock() - at) > rest

    def turn(project: str) -> AbstractContextManager[bool]:
        return database.turn(f"jobs {project}", wait=False)

    def one_pass() -> bool:
        steps = last_steps(database)

        def run(project: str) -> None:
            began = context.clock()
            sweep_if_due(context, project)
            run_due_jobs(context, project)
            rest = _LONGEST_REST
            if context.meta_loop.enabled:
                rest = min(rest, until_the_next_step(context, project) + (context.clock() - began))
            looked[project] = steps[project], began, rest

        _each([one for one in steps if may_be_due(one, steps[one])], turn, run, overtaking)
        return False

    return one_pass


def _after_each_step(
    context: Context, role: Role, work: Callable[[str], None], overtaking: Overtaking | None = None
) -> Pass:
    follower = Follower(context.store.database, role.value)

    def catch_up(project: str) -> None:
        with context.store.reading(project) as state:
            last = state.steps.last()
        work(project)
        follower.reach(project, last)

    return partial(_each_behind, follower, catch_up, overtaking)


def _each_behind(
    follower: Follower, work: Callable[[str], None], overtaking: Overtaking | None = None
) -> bool:
    behind = [lag.project for lag in follower.behind()]
    return _each(behind, partial(follower.turn, wait=False), work, overtaking)


def _each(
    projects: Iterable[str],
    turn: Callable[[str], AbstractContextManager[bool]],
    work: Callable[[str], None],
    overtaking: Overtaking | None = None,
) -> bool:
    """Workers share the projects out by skipping those that another is busy with."""

    def in_turn(project: str) -> bool:
        with turn(project) as mine:
            if mine:
                work(project)
            return mine

    worked, failures = False, []
    for project in projects:
        try:
            one = partial(in_turn, project)
            worked |= overtaking.run(project, one) if overtaking else one()
        except OutageError:
            raise
        except Exception as error:  # noqa: BLE001 - raised below, after the other projects
            failures.append(error)
    if failures:
        raise failures[0]
    return worked
