import json
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.app.http.api import Api, event, in_process, in_thread
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.postgres import scratch_database
from tests.support.samples import remark


def test_the_command_serves_logs_json_and_stops_cleanly(alone: Cli, tmp_path: Path) -> None:
    with in_process(alone.using(project="shop"), tmp_path / "log") as api:
        assert api.post("feedback/corrections", json=remark(0)).json()["project_id"] == "shop"
        assert api.read("/readyz") == {"status": "ok", "database": "ok", "log": "ok"}
        taken = alone.run("serve", "--port", str(api.base_url.port))
        assert (taken.code, "cannot listen" in taken.stderr) == (1, True)
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [line["status"] for line in lines if line["event"] == "request"] == [201]


def test_the_server_runs_a_job_that_is_overdue(alone: Cli, tmp_path: Path) -> None:
    earlier = Cli(tmp_path / "earlier", alone.folder)
    earlier.ingest([remark(0)])
    today, past = (f'"at":"{datetime.now(UTC) - timedelta(days=n):%F}' for n in (0, 3))
    alone.write({"j.jsonl": earlier.ok("export").stdout.replace(today, past)})
    alone.ok("import", "journal", "j.jsonl")
    assert alone.ok("export").stdout.count("job.ran") == 1
    with in_thread(alone.home):
        eventually(lambda: alone.ok("export").stdout.count("job.ran") == 2)


def test_metrics_count_requests_by_route_and_never_by_id(api: Api) -> None:
    api.get("rules/f00dfeed")
    api.get("no-such-route")
    text = api.get("/metrics").text
    assert 'requests_total{method="GET",route="/rules/{rule_id}",status="404"}' in text
    assert "rulewheel_database_up 1.0" in text
    assert "f00dfeed" not in text
    assert "no-such-route" not in text


def test_openapi_and_the_manual_name_every_route(api: Api) -> None:
    manual = (Path(__file__).parents[3] / "docs/reference/http.md").read_text()
    paths = api.read("/openapi.json")["paths"]
    assert "/api/v1/evaluate" in paths
    assert [path for path in paths if f"{path.removeprefix('/api/v1/')}`" not in manual] == []
    assert api.get("/docs").status_code == 404


def test_an_unreachable_broker_is_503_and_never_a_success(tmp_path: Path) -> None:
    with socket.socket() as closed, scratch_database() as url:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        broker = f"127.0.0.1:{closed.getsockname()[1]}"
        with in_thread(tmp_path, kafka_servers=broker, kafka_timeout=1, database_url=url) as api:
            answer = api.post("feedback/corrections", json=remark(0))
            assert (answer.status_code, "Kafka" in answer.json()["detail"]) == (503, True)
            assert api.post("events", json=[event("a")]).status_code == 503
            ready = api.get("/readyz")
            assert (ready.status_code, ready.json()["log"]) == (503, "unavailable")
            assert broker in ready.json()["causes"]["log"]
            assert broker not in api.get("/readyz", headers={"Via": "1.1 proxy"}).text
            assert "rulewheel_kafka_up 0.0" in api.get("/metrics").text
            assert api.get("/healthz").status_code == api.get("rules").status_code == 200
