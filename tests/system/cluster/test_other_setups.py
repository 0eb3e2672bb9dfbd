"""Servers and producers that are set up otherwise than Rulewheel would."""

from contextlib import closing

from kafka import KafkaAdminClient, KafkaProducer
from kafka.admin import ConfigResource

from rulewheel.domain.corrections import Remark
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.wire import encode
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.store import Store
from tests.support.cluster import cluster, eventually
from tests.support.postgres import scratch_database
from tests.support.samples import START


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
