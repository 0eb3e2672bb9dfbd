"""What many approvals cost, with the search for conflicts and the graph."""

import contextlib
import io
import os
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from benchmarks import projects
from rulewheel.events.envelope import Topic
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.deployment.kafka_log import count_down, steps_behind
from tests.support.cluster import PATIENCE_SECONDS, cluster, graph_settings

WARM_UP = 10


def embedded(counts):
    """For each count, the CPU time of its approvals."""
    with tempfile.TemporaryDirectory() as home, projects.opened(Path(home)) as deployment:
        return _in_turn(deployment, counts, time.process_time)


def in_a_worker(counts):
    """For each count, the worker's CPU time until Neo4j has them all."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        cluster(Path(folder), worker=True, **graph_settings()) as team,
    ):
        settings = Settings(
            home=folder,
            database_url=team.database_url,
            kafka_servers=team.broker.servers,
            namespace=team.namespace,
        )
        with closing(Deployment(settings, print)) as deployment:
            return _in_turn(deployment, counts, lambda: _cpu_of(team.workers[0].pid))


def _in_turn(deployment, counts, cpu):
    """Each count has a project of its own, which starts with no rule."""
    seconds = []
    for number, count in enumerate((WARM_UP, *counts)):
        project = f"approvals-{number}"
        written = islice(projects.written_proposals(project), count)
        _apply(deployment, [event for event, _ in written])
        with deployment.store.reading(project) as state:
            events = projects.approvals(state, count)
        start = cpu()
        _apply(deployment, events)
        seconds.append(cpu() - start)
        with deployment.store.reading(project) as state:
            assert len(state.rules.by_id()) == count, "some rules were refused"
    return seconds[1:]


def _apply(deployment, events):
    deployment.append(events)
    deployment.settle(project := events[0].project, topics=[Topic.APPROVALS])
    if deployment.settings.kafka_servers:
        assert count_down(steps_behind(deployment.store, "graph", project), PATIENCE_SECONDS)


def _cpu_of(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
