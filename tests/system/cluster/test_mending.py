"""What Kafka puts right after Postgres was damaged, or went back to a backup."""

import json
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from rulewheel.decisions.forget import tombstone
from rulewheel.events.envelope import Topic
from rulewheel.events.wire import encode
from rulewheel.kafka.producer import Message, Producer
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.schema import metadata
from tests.projections.sql.test_senders import BOTH, task
from tests.support.cluster import cluster
from tests.support.pipeline import verdict
from tests.support.samples import MISTAKE, timeout, utcnows


def test_damage_to_the_journal_is_named_and_mended_from_the_topics(team, cli, project):
    cli.learn(utcnows())
    cli.ingest([timeout(0), timeout(1)])
    cli.ok("forget", "timeout-0", "--yes")
    cli.write({"new.py": MISTAKE})
    cli.ok("check", "new.py")
    cli.ok("drain")
    team.await_publishing()
    digest, own = cli.digest(), f"WHERE project = '{project}' AND"
    for sql in (
        f"UPDATE journal SET body = replace(body, 'utcnow', 'today') {own} body LIKE '%.approved%'",
        f"DELETE FROM journal {own} (sequence = 2 OR event_id = 'timeout-0')",
        f"DELETE FROM journal {own} body LIKE '%verdicts.recorded%'",
    ):
        team.sql(sql)

    checked = cli.run("reconcile", "--check", "--json")
    cli.ok("reconcile")

    assert sorted((one["store"], one["fault"]) for one in checked.json["items"]) == [
        *[("journal", "missing")] * 3,
        ("journal", "stale"),
    ]
    assert cli.digest() == digest
    assert "timeout-0" not in [one["id"] for one in cli.items("corrections")]
    assert '"id":"timeout-0","source":"rulewheel/forget"' in cli.ok("export").stdout
    cli.ok("reconcile", "--check")


def test_a_restore_keeps_discards_revocations_and_both_senders_events(tmp_path):
    """The worker has other programs' variables too, which it must not obey."""
    tables = list(metadata.tables)
    with cluster(tmp_path, worker=False, project="shop") as team:
        cli = team.cli
        team.cli = replace(
            cli,
            variables=cli.variables
            | {
                "APP_VERSION": "1.4.2",
                "BROKER_URL": "amqp://127.0.0.1:1",
                "DJANGO_SETTINGS_MODULE": "absent",
                "F_WEB_PORT": "none",
            },
        )
        team.forks_workers = False  # Faust reads some variables as it is imported
        team.start_worker()
        bad = json.dumps(json.loads(encode(BOTH[0])) | {"time": "2026-03-01T12:00:00"}).encode()
        with closing(Producer(team.broker)) as producer:
            producer.send([Message(Topic.CORRECTIONS, "shop", value) for value in (bad, b"{")])
            producer.send([Message.of(one) for one in (*BOTH, task("shop"), task("billing"))])
        cli.ok("drain")
        cli.ok("tokens", "create", "ci", "--role", "reader")
        digest = cli.digest()
        assert {one["project"] for one in cli.items("dead-letters")} == {"shop", None}
        assert len(cli.items("corrections")) == 2
        team.sql("; ".join(f"CREATE TABLE old_{name} AS TABLE {name}" for name in tables))
        cli.ok("dead-letters", "discard")
        cli.ok("tokens", "revoke", "ci")
        team.await_publishing()
        assert team.stop_workers() == [0]

        team.sql("; ".join(f"DELETE FROM {n}; INSERT INTO {n} TABLE old_{n}" for n in tables))
        cli.ok("rebuild", "--from-topics")
        assert (cli.items("dead-letters"), bool(cli.only("tokens")["revoked_at"])) == ([], True)

        team.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        cli.ok("rebuild", "--from-topics")
        assert (cli.items("dead-letters"), cli.digest()) == ([], digest)


def test_a_backup_from_other_topics_keeps_neither_its_offsets_nor_a_forgotten_letter(tmp_path):
    with cluster(tmp_path, project="shop") as team:
        ahead = replace(verdict("rule", "refused", []), time=datetime(2999, 1, 1, tzinfo=UTC))
        with closing(Producer(team.broker)) as producer:
            producer.send([Message(Topic.CORRECTIONS, "", b"{zanzibar"), Message.of(ahead)])
        team.cli.ingest([timeout(0)])
        team.cli.ok("drain")
        team.cli.ok("reconcile", "--check")  # a refused verdict is not one that the journal lacks
        assert team.stop_workers() == [0]
        with closing(Database.on_postgres(team.database_url)) as database:
            (letter,) = DeadLetters(database).of("", ownerless_too=True)
            stone = tombstone("shop", Topic.DEAD_LETTERS, letter.id, letter.set_aside_at)
        with closing(Producer(team.broker)) as producer:
            producer.send([Message.kept(Topic.DEAD_LETTERS, "shop", letter.id, encode(stone))])
        team.sql("UPDATE bookmarks SET key = 'lost ' || key")
        team.sql("UPDATE offsets SET next_offset = 1000")

        team.cli.ok("rebuild", "--from-topics")

        assert team.sql("SELECT * FROM offsets WHERE next_offset = 1000") == []
        assert [one["project"] for one in team.cli.items("dead-letters")] == ["shop"]


def test_input_that_a_failover_lost_is_taken_again_before_any_is_deleted(team, cli, project):
    def send(evaluation):
        event = replace(verdict("rule", evaluation, [], project=project), id="same-partition")
        with closing(Producer(team.broker)) as producer:
            producer.send([Message.of(event)._replace(value=encode(replace(event, id=evaluation)))])
        cli.ok("drain")

    for evaluation in ("first", "lost"):
        send(evaluation)
    team.await_publishing()
    team.sql(
        f"DELETE FROM journal WHERE project = '{project}' AND event_id = 'lost';"
        "UPDATE offsets SET next_offset = next_offset - 1 WHERE topic = 'rulewheel.verdicts'"
    )

    send("last")

    events = map(json.loads, cli.ok("export").stdout.splitlines())
    assert [e["id"] for e in events if "verdicts" in e["type"]] == ["first", "lost", "last"]
