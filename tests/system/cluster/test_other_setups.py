"""Servers and producers that are set up otherwise than Rulewheel would."""

from contextlib import closing

import pytest
from kafka import KafkaAdminClient, KafkaProducer
from kafka.admin import ConfigResource

from rulewheel.domain.corrections import Remark
from rulewheel.errors import OutageError
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.wire import encode
from rulewheel.kafka.producer import Message, Producer
from rulewheel.kafka.topic_faults import small_topics
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.store import Store
from tests.support.cluster import cluster, eventually
from tests.support.pgbouncer import behind_pgbouncer
from tests.support.postgres import scratch_database
from tests.support.samples import START, lines, remark, utcnows


@pytest.mark.long
def test_a_transactions_marker_keeps_no_command_waiting(team, cli, project):
    event = Event("one", project, START, CorrectionCaptured(content=Remark(text="no")))
    options = team.broker.client_options()
    with closing(KafkaProducer(**options, transactional_id=project)) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        producer.send(team.broker.name_of(Topic.CORRECTIONS), encode(event))
        producer.commit_transaction()
    eventually(lambda: cli.items("corrections"))

    assert [cli.using(wait_timeout=20).run("drain").code for _ in range(2)] == [0, 0]


def test_a_worker_names_a_topic_that_would_lose_records(tmp_path):
    with cluster(tmp_path, worker=False) as team:
        name = team.broker.name_of(Topic.DECISIONS)
        with closing(KafkaAdminClient(**team.broker.client_options())) as admin:
            admin.alter_configs([ConfigResource("TOPIC", name, {"retention.ms": "604800000"})])

        team.start_worker("--role", "outbox")

        eventually(lambda: any(line["event"] == "started" for line in team.logs()))
        assert [line["topic"] for line in team.logs() if line["event"] == "topic_expires"] == [name]


def test_a_writer_sees_the_latest_steps_whatever_the_servers_default_isolation():
    with scratch_database() as url:
        option = "options=-cdefault_transaction_isolation%3Dserializable"
        strict = f"{url}{'&' if '?' in url else '?'}{option}"
        with closing(Database.on_postgres(strict)) as database:
            store = Store(database)
            with database.writing("another lock") as waiting:
                with store.writing("shop") as writer:
                    writer.decide([], START)

                assert waiting.exec_driver_sql("SELECT sequence FROM projects").scalar() == 1


def test_a_missing_topic_is_named_with_the_command_that_makes_it(cli, project):
    refused = cli.using(namespace=project).run("ingest", "-", stdin=lines([remark(0)]))

    assert refused.code == 1
    assert f"no topic {project}.corrections: run `rulewheel topics create`" in refused.stderr


def test_a_topic_that_is_too_small_for_a_step_is_named(tmp_path):
    with cluster(tmp_path, worker=False) as team, closing(Producer(team.broker)) as producer:
        name = team.broker.name_of(Topic.DECISIONS)
        assert small_topics(team.broker) == {}
        with closing(KafkaAdminClient(**team.broker.client_options())) as admin:
            admin.alter_configs([ConfigResource("TOPIC", name, {"max.message.bytes": "1048588"})])

        assert eventually(lambda: small_topics(team.broker)) == {name: 8388608}
        with pytest.raises(OutageError, match=f"raise max.message.bytes of {name} to 8388608"):
            producer.send([Message(Topic.DECISIONS, "shop", b"x" * 2_000_000)])


@pytest.mark.long
def test_everything_works_behind_pgbouncer_and_a_turn_still_excludes(tmp_path):
    with cluster(tmp_path, worker=False) as team, behind_pgbouncer(team.database_url) as url:
        team.cli = team.cli.using(database_url=url)
        team.start_worker()
        team.cli.learn(utcnows())
        team.cli.ok("reconcile", "--check")
        assert [line for line in team.logs() if line["event"] in ("outage", "role_failed")] == []

        with closing(Database.on_postgres(url)) as one, closing(Database.on_postgres(url)) as other:
            for step in range(20):  # psycopg prepares a statement once it has run five times
                Follower(one, "test").reach("shop", step)
            with one.turn("work") as first, other.turn("work", wait=False) as second:
                assert (first, second) == (True, False)
            with other.turn("work", wait=False) as later:
                assert later
