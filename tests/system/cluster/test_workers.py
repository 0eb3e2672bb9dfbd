import subprocess
import sys

import psycopg
import pytest

from tests.support.cli import Cli
from tests.support.cluster import PATIENCE_SECONDS, cluster, eventually
from tests.support.marks import long
from tests.support.model_server import ModelServer
from tests.support.samples import lines, mixed, utcnows


def rows_of(team, sql):
    with psycopg.connect(team.database_url) as connection:
        return connection.execute(sql).fetchall()


@pytest.mark.parametrize("batch_size", [*long(1), 500])
def test_the_same_corrections_give_the_same_state_embedded_and_clustered(tmp_path, batch_size):
    alone = Cli(tmp_path / "home", tmp_path / "alone").using(embedder="minilm")
    alone.ingest(mixed(8))
    with cluster(tmp_path, embedder="minilm", batch_size=batch_size) as team:
        team.cli.ingest(mixed(8))

        assert team.cli.items("proposals") == alone.items("proposals")
        assert team.cli.digest() == alone.digest()


def test_with_no_worker_a_command_says_so_and_roles_can_then_be_started_apart(tmp_path):
    with cluster(tmp_path, worker=False) as team:
        result = team.cli.using(wait_timeout=0.5).run("ingest", "-", stdin=lines(utcnows()))
        assert (result.code, "What you sent is saved" in result.stderr) == (1, True)

        team.start_worker("--role", "corrections")
        eventually(lambda: len(team.cli.items("corrections")) == 3)
        assert team.cli.items("proposals") == []

        team.start_worker("--role", "drafting")
        assert eventually(lambda: team.cli.items("proposals"))[0]["cluster_size"] == 3
        assert team.stop_workers() == [0, 0]
        assert {"started", "stopped"} <= {line["event"] for line in team.logs()}


def test_an_overdue_sweep_runs_once_however_many_workers_come_back(tmp_path):
    count = "SELECT count(*) FROM journal WHERE body LIKE '%job.ran%'"
    with cluster(tmp_path) as team:
        team.cli.ingest(utcnows())
        eventually(lambda: rows_of(team, count) == [(1,)])
        team.stop_workers()
        rows_of(team, "UPDATE jobs SET ran_at = ran_at - interval '3 days' RETURNING job")

        for _ in range(3):
            team.start_worker("--role", "jobs")
        eventually(lambda: [line["event"] for line in team.logs()].count("started") == 4)
        eventually(lambda: rows_of(team, count) != [(1,)])
        team.stop_workers()

        assert rows_of(team, count) == [(2,)]


def test_a_worker_reads_words_once_a_person_has_agreed(tmp_path):
    with ModelServer() as server, cluster(tmp_path, worker=False) as team:
        server.suggest(evidence=[{"item": 1, "quote": "suite was red"}], statement="Test first.")
        model = {"model": "openai:scripted", "model_url": server.url()}
        team.start_worker(**model)
        team.cli.using(**model).ok("learn", "--yes")

        team.cli.ok("correct", "why did you push when the suite was red??")

        eventually(lambda: [p["statement"] for p in team.cli.items("proposals")] == ["Test first."])
        assert len(server.requests) == 1


def test_a_slow_model_holds_up_nothing_but_its_own_wording(tmp_path):
    with ModelServer() as server, cluster(tmp_path, worker=False) as team:
        server.delay(3600)
        team.start_worker(model="openai:scripted", model_url=server.url(), model_timeout=3600)
        team.cli.ingest(utcnows())
        eventually(lambda: server.requests)

        rule_id = team.cli.approve(team.cli.only("proposals")["id"])

        assert team.cli.only("rules")["id"] == rule_id


WITH_A_LOST_CERTIFICATE = """
from dataclasses import replace
from rulewheel_app.cli.main import main
from rulewheel_streams.runners import worker

def agent_app(broker, *rest, usual=worker.agent_app):
    return usual(replace(broker, security="SSL", ca_file="lost.pem"), *rest)

worker.agent_app = agent_app
main()
"""


def test_a_worker_that_cannot_make_an_agent_ends_and_says_why(tmp_path):
    with cluster(tmp_path, worker=False) as team:
        arguments = "worker", "--role", "verdicts", "--metrics-port", "0"
        ended = subprocess.run(
            [sys.executable, "-c", WITH_A_LOST_CERTIFICATE, *arguments],
            env=team.cli.environment,
            cwd=team.cli.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    assert (ended.returncode, "certificate files" in ended.stderr) == (2, True)
