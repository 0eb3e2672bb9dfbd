"""Nobody waits for ever for a server or a worker that hangs, and every wait shows."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest
from kafka.producer.sender import Sender
from sqlalchemy import text

from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.kafka.producer import Producer
from rulewheel.kafka.topics import reading
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.outbox import relay
from tests.app.http.api import Api, event, in_thread
from tests.support.cluster import cluster, eventually, graph_settings, search_settings
from tests.support.proxy import Proxy
from tests.support.samples import remark, utcnows
from tests.support.scrapes import samples

_OWN_LOCKS = "pg_locks JOIN pg_database d ON d.oid = database AND datname = current_database()"


@pytest.fixture
def team(tmp_path):
    with cluster(tmp_path, worker=False, kafka_partitions=1) as made:
        yield made


def said(team, event_name):
    return [line for line in team.logs() if line["event"].startswith(event_name)]


def senders():
    return {thread for thread in threading.enumerate() if isinstance(thread, Sender)}


def test_a_frozen_worker_loses_its_lock_and_does_no_harm_when_it_wakes(team):
    frozen = team.start_worker("--role", "corrections")
    team.cli.ingest([remark(0)], "--no-wait")
    eventually(lambda: team.cli.items("corrections"))
    with psycopg.connect(team.database_url) as gate:
        gate.execute("LOCK TABLE journal IN SHARE MODE")  # it stops with the project's lock held
        team.cli.ingest(utcnows(), "--no-wait")
        eventually(lambda: team.sql(f"SELECT 1 FROM {_OWN_LOCKS} WHERE NOT granted"))
        os.kill(frozen.pid, signal.SIGSTOP)

    other = team.start_worker()
    team.cli.ok("drain")
    assert len(team.cli.items("corrections")) == 4
    other.terminate()
    other.wait()
    digest = team.cli.digest()
    os.kill(frozen.pid, signal.SIGCONT)

    elsewhere = team.cli.using(project="elsewhere")
    elsewhere.ingest([remark(1)], "--no-wait")
    eventually(lambda: elsewhere.items("corrections"))
    assert (frozen.poll(), team.cli.digest()) == (None, digest)


def test_a_project_that_is_held_up_holds_up_no_other_nor_its_forget_and_the_wait_shows(team):
    team.start_worker(probes=True)
    held, free = team.cli.using(project="held"), team.cli.using(project="free")
    database = Database.on_postgres(team.database_url)
    with closing(database), database.writing("project held"):
        held.ingest(utcnows(), "--no-wait")
        free.ingest(utcnows())
        free.ok("forget", "utcnow-0", "--yes")

        assert (len(free.items("corrections")), held.items("corrections")) == (2, [])
        eventually(lambda: said(team, "Waiting for a lock that another process holds"))
        with Api(said(team, "listening")[0]["url"]) as worker:
            assert samples(worker.get("/metrics").text, "waited_seconds_total", "on")["lock"] > 0
        team.workers[0].kill()  # the offsets must not have passed what was overtaken
    team.start_worker()
    held.ok("drain")
    assert (len(free.items("corrections")), len(held.items("corrections"))) == (2, 3)


def test_a_publisher_that_wakes_late_does_not_bring_back_what_was_forgotten(team):
    team.start_worker("--role", "corrections", "--role", "approvals", "--role", "drafting")
    team.cli.ingest([remark(0, "Never mention the aubergine.")])

    def send_late(messages):
        team.sql(f"SELECT pg_terminate_backend(pid) FROM {_OWN_LOCKS} WHERE locktype = 'advisory'")
        team.start_worker("--role", "outbox")
        team.await_publishing()
        team.cli.ok("forget", "remark-0", "--yes")
        team.await_publishing()
        producer.send(messages)

    with (
        closing(Database.on_postgres(team.database_url)) as database,
        closing(Producer(team.broker)) as producer,
        pytest.raises(OutageError),
    ):
        relay(database, send_late)
    team.await_publishing()

    with reading(team.broker) as reader:
        values = [one.value for some in reader.read(Topic.DECISIONS, {}, 99) for one in some]
    kept = {json.loads(value)["id"]: value for value in values}  # as compaction will leave them
    assert b"aubergine" in b"".join(values)
    assert b"aubergine" not in b"".join(kept.values())


@pytest.mark.parametrize("mark", [b"dead-letters.discarded", b"dead-letter.tombstone"])
def test_a_publisher_that_wakes_late_does_not_bring_back_a_removed_letter(team, mark):
    assert team.cli.run("ingest", "-", stdin='{"path": "aubergine"}\n').code == 1

    def send_late(messages):
        team.sql(f"SELECT pg_terminate_backend(pid) FROM {_OWN_LOCKS} WHERE locktype = 'advisory'")
        if mark.endswith(b"discarded"):
            team.cli.ok("dead-letters", "discard", team.cli.only("dead-letters")["id"])
        else:
            team.start_worker()
            team.cli.ok("forget", "--containing", "aubergine", "--yes")
            team.await_publishing()
            team.stop_workers()
        relay(database, producer.send)
        producer.send(messages)

    with (
        closing(Database.on_postgres(team.database_url)) as database,
        closing(Producer(team.broker)) as producer,
    ):
        with pytest.raises(OutageError):
            relay(database, send_late)
        relay(database, producer.send)

    with reading(team.broker) as reader:
        values = [one.value for some in reader.read(Topic.DEAD_LETTERS, {}, 99) for one in some]
    assert [b"aubergine" in value for value in values[-2:]] == [True, False]
    assert mark in values[-1]


def test_a_worker_waits_quietly_for_a_broker_that_dies_as_it_starts_or_later(team):
    with closing(Proxy(team.broker.servers)) as kafka:
        with kafka.dead(to=b"faust-"):  # so it dies between the worker's first calls and its agents
            worker = team.start_worker(kafka_servers=kafka.address)
            eventually(lambda: any("bootstrap" in line["cause"] for line in said(team, "outage")))
        team.cli.ingest(utcnows())
        with kafka.dead():
            before, tries = len(team.logs()), kafka.turned_away
            eventually(lambda: kafka.turned_away >= tries + 15)
            lines = [line["event"] for line in team.logs()[before:] if line["event"] != "outage"]
            assert 0 < len(lines) == len(set(lines))

        team.cli.ingest([remark(0)])
        assert (len(team.cli.items("corrections")), worker.poll()) == (4, None)


def test_while_kafka_hangs_each_write_is_refused_and_reads_go_on(team, tmp_path):
    with ExitStack() as held:
        kafka = held.enter_context(closing(Proxy(team.broker.servers)))
        servers = {"kafka_servers": kafka.address, "database_url": team.database_url}
        api = held.enter_context(
            in_thread(tmp_path / "server", namespace=team.namespace, kafka_timeout=3, **servers)
        )

        def post(number):
            return api.post("events", json=event(f"e{number}"))

        before = senders()
        eventually(lambda: post(0).is_success)
        with kafka.stalled(), ThreadPoolExecutor(50) as pool:
            answers = pool.map(post, range(50))  # more than the server has threads
            assert api.read("feedback/proposals")["items"] == []
            assert {(one.status_code, "Kafka" in one.text) for one in answers} == {(503, True)}
            eventually(lambda: senders() <= before)  # none is left to send what was refused
        assert samples(api.get("/metrics").text, "waited_seconds_total", "on")["kafka"] > 0
        eventually(lambda: post(0).is_success)


def test_while_postgres_hangs_a_scrape_says_so_and_a_request_is_refused(team, tmp_path):
    with closing(Proxy(team.database_url)) as postgres:
        servers = {"kafka_servers": team.broker.servers, "namespace": team.namespace}
        url = f"{postgres.address}?connect_timeout=2"
        with in_thread(tmp_path / "server", database_url=url, **servers) as api:
            api.read("feedback/proposals")
            with postgres.stalled(), ThreadPoolExecutor() as pool:
                refused = pool.submit(api.get, "feedback/proposals")
                assert samples(api.get("/metrics").text, "database_up") == {(): 0}
                assert refused.result().status_code == 503
                assert "the database" in refused.result().text

            eventually(lambda: api.get("feedback/proposals").is_success)
            assert samples(api.get("/metrics").text, "waited_seconds_total", "on")["database"] > 0


def test_a_connection_to_postgres_that_is_stranded_is_given_up_and_a_slow_statement_is_not(team):
    with (
        closing(Proxy(team.database_url)) as postgres,
        closing(Database.on_postgres(f"{postgres.address}?connect_timeout=1")) as database,
    ):
        assert database.read(text("SELECT 1 FROM pg_sleep(2)")) == [(1,)]

        silence = pytest.raises(OutageError, match=r"cannot use the database .* stopped answering")
        with silence, database.reading() as connection:
            postgres.strand()
            connection.exec_driver_sql("SELECT 1")


def test_a_graph_or_a_search_server_that_hangs_is_named(team, monkeypatch):
    monkeypatch.setattr("rulewheel_projections.search.connection._TIMEOUT_SECONDS", 1)
    graph, search = graph_settings(), search_settings()
    neo4j, es = Proxy(graph["graph_url"]), Proxy(search["search_url"])
    with closing(neo4j), closing(es), neo4j.stalled(), es.stalled():
        no_graph = team.cli.using(**graph | {"graph_url": neo4j.address}).run("graph", "hotspots")
        no_search = team.cli.using(search_url=es.address).run("rules", "search", "utcnow")

    assert (no_graph.code, f"graph server {neo4j.address}" in no_graph.stderr) == (1, True)
    assert (no_search.code, f"search server {es.address}" in no_search.stderr) == (1, True)
