"""A real Prometheus, with the shipped alerts, scraping a real worker."""

import json
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pytest

from rulewheel import Client
from rulewheel.events.verdicts import Flagged, Verdict
from tests.deploy.shipped import ALERTS, alerts, panels, prometheus_program
from tests.projections.search.servers import closed_port
from tests.support.cluster import Cluster, cluster, eventually
from tests.support.samples import remark

FIRING = 'ALERTS{alertname="RulewheelMostEvaluationsFlagged", alertstate="firing"}'
# A metric's name has an underscore, and is no function, label or Grafana variable.
METRIC = re.compile(r"(?<![\w$])[a-z]+_\w+\b(?!\()")


@dataclass(frozen=True)
class Monitored:
    cluster: Cluster
    port: int

    def query(self, expression: str) -> list[Any]:
        """Nothing while Prometheus is starting."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            try:
                connection.request("GET", f"/api/v1/query?{urlencode({'query': expression})}")
            except ConnectionRefusedError:
                return []
            response = connection.getresponse()
            body = response.read()
        assert response.status in (200, 503), body
        return list(json.loads(body)["data"]["result"]) if response.status == 200 else []


def free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def start_prometheus(folder: Path, port: int, target: int) -> "subprocess.Popen[bytes]":
    job = {"job_name": "rulewheel-worker", "static_configs": [{"targets": [f"127.0.0.1:{target}"]}]}
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(ALERTS)],
        "scrape_configs": [job],
    }
    (folder / "prometheus.yml").write_text(json.dumps(settings))
    command = [prometheus_program("prometheus"), f"--web.listen-address=127.0.0.1:{port}"]
    return subprocess.Popen([*command, "--config.file=prometheus.yml"], cwd=folder)


@pytest.fixture(scope="module")
def monitored(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Monitored]:
    folder = tmp_path_factory.mktemp("monitoring")
    with closed_port() as nowhere, cluster(folder, worker=False) as running:
        port, metrics_port = free_ports()
        # Its search server is down, so that it has retries to count.
        running.start_worker("--metrics-port", str(metrics_port), search_url=nowhere)
        with start_prometheus(folder, port, metrics_port) as prometheus:
            try:
                yield Monitored(running, port)
            finally:
                prometheus.kill()


def test_an_alert_fires_when_most_evaluations_are_flagged(monitored: Monitored) -> None:
    eventually(lambda: monitored.query("rulewheel_rule_evaluations_total"))
    assert monitored.query(FIRING) == []
    finding = Flagged(id="finding", path="app.py", line=1, shadow=True)
    verdicts = [
        Verdict(evaluation_id=f"change-{n}", rule_id="rule", findings=(finding,) if n % 4 else ())
        for n in range(200)
    ]
    with Client(monitored.cluster.broker, "shop") as client:
        client.record(verdicts)
    eventually(lambda: monitored.query(FIRING))
    (flagged,) = monitored.query('rulewheel_rule_evaluations_total{result="flagged"}')
    assert flagged["value"][1] == "150"


def test_the_dashboard_and_the_alerts_name_only_real_metrics(monitored: Monitored) -> None:
    monitored.cluster.cli.ingest([remark(0)])
    shown = [target["expr"] for panel in panels() for target in panel["targets"]]
    expressions = [*shown, *(rule["expr"] for rule in alerts())]
    names = {name for expression in expressions for name in METRIC.findall(expression)}
    assert "rulewheel_processing_seconds_bucket" in names
    for name in sorted(names):
        eventually(partial(monitored.query, name))
    for expression in shown:
        query = expression.replace("$__rate_interval", "1m")
        eventually(partial(monitored.query, query))
