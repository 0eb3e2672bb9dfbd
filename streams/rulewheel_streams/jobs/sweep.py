"""The daily `cluster_corrections` job: merge clusters that the order of arrival kept apart."""

from rulewheel.batches import batches
from rulewheel.decisions.join_cluster import decide_sweep
from rulewheel.domain.clusters import Thresholds
from rulewheel.errors import OutageError, cause_of
from rulewheel.events.decisions import JobRan
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.state.steps import JobRun
from rulewheel_streams.context import Context

JOB = "cluster_corrections"
_MERGES_PER_STEP = 2000


def sweep_if_due(context: Context, project: str) -> None:
    """However many days were missed, and however many processes ask, it runs once."""
    with context.store.reading(project) as state:
        last = state.jobs.last_run(JOB)
    if last is None:
        _start_the_clock(context, project)
    elif context.is_due(last.at):
        try:
            _sweep(context, project, last.through, unless_run_since=last)
        except OutageError:
            raise
        except Exception as error:  # noqa: BLE001 - all other work goes on, and tomorrow it is due
            context.notify(f"The sweep of {project} failed: {cause_of(error)}")
            ran = JobRan(job=JOB, at=context.clock(), through=last.through)
            with context.store.writing(project) as writer:
                writer.decide([ran], ran.at)


def sweep(context: Context, project: str, since: int = 0) -> int:
    """Look, now, at every cluster that changed after that step. Returns the number of merges."""
    return _sweep(context, project, since)


def _start_the_clock(context: Context, project: str) -> None:
    """A new project's first sweep is at the next due time, not amid its first corrections."""
    with context.store.writing(project) as writer:
        if writer.jobs.last_run(JOB) is None:
            writer.decide([JobRan(job=JOB, at=context.clock(), through=0)], context.clock())


def _sweep(
    context: Context, project: str, since: int, unless_run_since: JobRun | None = None
) -> int:
    with context.store.reading(project) as state:
        through = state.steps.last()
        pairs = _merging_pairs(state, since, context.thresholds)
    with context.store.writing(project) as writer:
        if unless_run_since and writer.jobs.last_run(JOB) != unless_run_since:
            return 0  # another process was quicker
        merges, now = decide_sweep(pairs, writer.clusters.get, context.thresholds), context.clock()
        for some in batches(merges, _MERGES_PER_STEP):
            writer.decide(some, now)
        writer.decide([JobRan(job=JOB, at=now, through=through)], now)
    return len(merges)


def _merging_pairs(state: Project, since: int, thresholds: Thresholds) -> list[tuple[str, str]]:
    """Most near pairs do not merge, and finding that out must not hold the project's lock."""
    from rulewheel.learning.clustering.sweep import near_pairs  # numpy is slow to load

    pairs = []
    for family in state.clusters.families_changed(since):
        versions = list(state.clusters.in_family(family))
        clusters = {cluster.id: cluster for cluster, _ in versions}
        changed = {cluster.id for cluster, version in versions if version > since}
        near = near_pairs(list(clusters.values()), changed, thresholds.similarity)
        pairs += [
            (one.cluster_id, one.into) for one in decide_sweep(near, clusters.get, thresholds)
        ]
    return pairs
