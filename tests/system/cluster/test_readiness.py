"""What an operator is told when events do not get through."""

import time
from contextlib import closing

import pytest
from kafka import KafkaProducer

from rulewheel.domain.corrections import Remark
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.wire import encode
from rulewheel_projections.sql.database import Database
from tests.app.http.api import Api, in_thread
from tests.projections.search.servers import closed_port
from tests.support.cluster import cluster, eventually
from tests.support.samples import START
from tests.support.scrapes import samples


def send_in_transactions(team, count, seconds_ago):
    name, stamp = team.broker.name_of(Topic.CORRECTIONS), int(1000 * (time.time() - seconds_ago))
    options = team.broker.client_options() | {"transactional_id": team.namespace}
    with closing(KafkaProducer(**options)) as producer:
        producer.init_transactions()
        for number in range(count):
            event = Event(
                f"c{number}", "shop", START, CorrectionCaptured(content=Remark(text="no"))
            )
            producer.begin_transaction()
            producer.send(name, encode(event), b"shop", timestamp_ms=stamp)
            producer.commit_transaction()


def worker_without_a_port_setting(team, *options, **settings):
    known = len(team.workers)
    team.start_worker(*options, probes=True, **settings)
    heard = eventually(lambda: [one for one in team.logs() if one["event"] == "listening"][known:])
    return Api(heard[0]["url"])


@pytest.mark.long
def test_unread_input_a_stuck_role_and_a_lost_database_each_show_with_their_cause(tmp_path):
    with cluster(tmp_path, worker=False) as team:
        servers = {"kafka_servers": team.broker.servers, "database_url": team.database_url}
        with in_thread(tmp_path / "server", namespace=team.namespace, **servers) as api:

            def lags():
                return samples(api.get("/metrics").text, "input_lag", "topic")

            send_in_transactions(team, 3, seconds_ago=600)
            eventually(lambda: lags() == {"corrections": 3, "approvals": 0, "verdicts": 0})
            ages = samples(api.get("/metrics").text, "input_age_seconds", "topic")
            assert (ages["corrections"] >= 600, ages["verdicts"]) == (True, 0)
            ready, checked = api.read("/readyz"), team.cli.run("reconcile", "--check")
            assert (ready["status"], ready["waiting"]) == ("degraded", {"corrections": 3})
            assert "check that a worker has the role corrections" in ready["detail"]
            assert (checked.code, "has 3 unhandled events" in checked.stderr) == (1, True)

            with closed_port() as nowhere:
                lost = f"postgresql://nobody@{nowhere.removeprefix('http://')}/none"
                early = worker_without_a_port_setting(team, "--role", "jobs", database_url=lost)
                eventually(lambda: "cannot use the database" in early.get("/readyz").text)
                assert early.get("/readyz").json()["detail"] == "starting: jobs"
                assert early.get("/healthz").status_code == 200
                team.workers[0].kill()
                team.workers[0].wait()

            publisher = worker_without_a_port_setting(team, "--role", "outbox")
            database = Database.on_postgres(team.database_url)
            with closing(database), database.writing("project shop"):
                options = "--role", "corrections", "--stuck-after", "1"
                worker = worker_without_a_port_setting(team, *options)
                eventually(lambda: "stuck: corrections" in worker.get("/healthz").text)
                assert worker.get("/healthz").status_code == 503
            with team.cli.start("mcp", "--http") as mcp:
                address = mcp.stdout.readline().decode()
                mcp.terminate()
            assert address.startswith("http://127.0.0.1:8379/api/mcp")
            eventually(lambda: worker.get("/readyz").json()["status"] == "ok")
            eventually(lambda: worker.get("/healthz").status_code == 200)
            assert worker.base_url != publisher.base_url
            assert lags()["corrections"] == 0  # though a marker follows the last record

            team.wipe_database()
            checked = team.cli.run("reconcile", "--check")
            assert (checked.code, "workers are paused" in checked.stderr) == (1, True)
            for process in (api, publisher):
                ready = process.get("/readyz")
                assert (ready.status_code, "--from-topics" in ready.json()["detail"]) == (503, True)
                assert samples(process.get("/metrics").text, "paused") == {(): 1}
            assert publisher.get("/healthz").status_code == 200
