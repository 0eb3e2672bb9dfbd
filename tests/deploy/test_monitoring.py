"""A real Prometheus, with the shipped alerts, scraping a real worker."""

import json
import re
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
from tests.app.http.api import Api, bearer
from tests.deploy.shipped import ALERTS, panels, prometheus_program, rules
from tests.projections.search.servers import closed_port
from tests.support.cluster import Cluster, cluster, eventually, free_port
from tests.support.samples import utcnows
from tests.support.scrapes import samples

FIRING = 'ALERTS{alertname="RulewheelMostEvaluationsFlagged", alertstate="firing"}'
BLOCKING = 'ALERTS{alertname="RulewheelRuleBlocksMuch", alertstate="firing"}'
# A metric's name has an underscore, and is no function, label or Grafana variable.
METRIC = re.compile(r"(?<![\w$:])[a-z:]+_[\w:]+(?![\w:(])")


@dataclass(frozen=True)
class Monitored:
    cluster: Cluster
    port: int
    worker: Api
    rule_id: str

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


def start_prometheus(folder: Path, port: int, target: int) -> "subprocess.Popen[bytes]":
    job = {"job_name": "rulewheel-worker", "static_configs": [{"targets": [f"127.0.0.1:{target}"]}]}
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["alerts.yml"],
        "scrape_configs": [job],
    }
    (folder / "alerts.yml").write_text(ALERTS.read_text().replace("interval: 2m", "interval: 1s"))
    (folder / "prometheus.yml").write_text(json.dumps(settings))
    command = [prometheus_program("prometheus"), f"--web.listen-address=127.0.0.1:{port}"]
    return subprocess.Popen([*command, "--config.file=prometheus.yml"], cwd=folder)


@pytest.fixture(scope="module")
def monitored(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Monitored]:
    folder = tmp_path_factory.mktemp("monitoring")
    with closed_port() as nowhere, cluster(folder, worker=False, project="shop") as running:
        port, metrics_port = free_port(), free_port()
        # Its search server is down, so that it has retries to count.
        running.start_worker("--metrics-port", str(metrics_port), search_url=nowhere)
        with start_prometheus(folder, port, metrics_port) as prometheus:
            try:
                worker = Api(f"http://127.0.0.1:{metrics_port}")
                yield Monitored(running, port, worker, running.cli.learn(utcnows()))
            finally:
                prometheus.kill()


def test_alerts_name_the_rule_that_blocks_and_a_repeat_is_not_counted(monitored: Monitored) -> None:
    rule = monitored.rule_id
    eventually(lambda: monitored.query("rule:rulewheel_blocks:total"))
    assert monitored.query(FIRING) == monitored.query(BLOCKING) == []
    finding = Flagged(id="finding", path="app.py", line=1, shadow=False)
    verdicts = [
        Verdict(evaluation_id=f"change-{n}", rule_id=rule, findings=(finding,) if n % 4 else ())
        for n in range(200)
    ]
    with Client(monitored.cluster.broker, "shop") as client:
        assert client.record(verdicts) != client.record(verdicts[::-1])
    applied = 'rulewheel_events_total{topic="verdicts", outcome="applied"} == 2'
    eventually(lambda: monitored.query(applied) and monitored.query(FIRING))
    (alert,) = eventually(lambda: monitored.query(BLOCKING))
    assert (alert["metric"]["project"], alert["metric"]["rule"]) == ("shop", rule)
    text = monitored.worker.get("/metrics").text
    assert samples(text, "rule_evaluations_total", "result") == {"flagged": 150, "passed": 50}


def test_a_worker_whose_search_server_is_down_is_healthy_and_unready(monitored: Monitored) -> None:
    worker = monitored.worker
    eventually(lambda: worker.get("/readyz").json()["detail"] == "waiting out an outage: search")
    assert (worker.get("/healthz").status_code, worker.get("/readyz").status_code) == (200, 503)
    assert "127.0.0.1" in worker.get("/readyz").json()["causes"]["search"]
    afar = {"Host": "worker.example"}
    assert "causes" not in worker.get("/readyz", headers=afar).json()
    assert monitored.rule_id not in worker.get("/metrics", headers=afar).text
    reader = bearer(monitored.cluster.cli, "prometheus", "reader", "*")
    assert monitored.rule_id in worker.get("/metrics", headers=afar | reader).text


def test_the_dashboard_and_the_alerts_name_only_real_metrics(monitored: Monitored) -> None:
    shown = [target["expr"] for panel in panels() for target in panel["targets"]]
    expressions = [*shown, *(rule["expr"] for rule in rules())]
    names = {name for expression in expressions for name in METRIC.findall(expression)}
    assert {"rulewheel_processing_seconds_bucket", "rule:rulewheel_blocks:rise15m"} <= names
    for name in sorted(names):
        eventually(partial(monitored.query, name))
    for expression in shown:
        query = expression.replace("$__rate_interval", "1m").replace("$project", "shop")
        # So that a panel that lists only the rules in trouble has a row too.
        eventually(partial(monitored.query, re.sub(r"(>|==) 0", ">= 0", query)))
