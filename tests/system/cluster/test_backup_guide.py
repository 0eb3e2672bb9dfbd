"""The guide's own commands, from the database and the topics of release 0.1.0 onwards."""

import gzip
import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from kafka import KafkaAdminClient

from rulewheel.events.envelope import INPUTS, Topic
from rulewheel.events.wire import decode
from rulewheel.kafka.producer import Message, Producer
from tests.projections.sql.test_migration import RELEASE, copy_to_postgres
from tests.support.cluster import Cluster, eventually
from tests.support.postgres import scratch_database
from tests.support.samples import timeout

GUIDE = (Path(__file__).parents[3] / "docs/guides/cluster-backup.md").read_text()
TOPICS_THEN = (*INPUTS, Topic.DECISIONS, Topic.DEAD_LETTERS)
FORGOTTEN_THEN = "a remark that was forgotten under 0.1.0"
OWNERLESS = "a record too damaged to name its project"


def follow(team, heading):
    section = GUIDE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    commands = re.findall(r"^ *```sh\n(.*?)```", section, re.DOTALL | re.MULTILINE)
    assert commands
    ((programs,),) = team.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
    path = os.pathsep.join((str(Path(sys.executable).parent), programs, os.defpath))
    environment = team.cli.environment | {"PATH": path}
    subprocess.run(
        ["sh", "-ec", "".join(commands)], env=environment, cwd=team.cli.folder, check=True
    )


def letters_holding(team, text):
    return [body for (body,) in team.sql("SELECT body FROM dead_letters") if text in body]


def as_release_left_it(team, folder):
    """Verdicts are only on their input topic, and all else is on `decisions`, keyed by project."""
    (file := folder / "release.db").write_bytes(
        gzip.decompress((RELEASE / "rulewheel.db.gz").read_bytes())
    )
    copy_to_postgres(file, team.database_url)
    shape = {"num_partitions": 1, "replication_factor": 1, "configs": {"retention.ms": "-1"}}
    with closing(KafkaAdminClient(**team.broker.client_options())) as admin:
        admin.create_topics(
            {team.broker.name_of(topic): shape for topic in TOPICS_THEN}, wait_for_metadata=True
        )
    messages = []
    for (body,) in team.sql("SELECT body FROM journal ORDER BY position"):
        event, sent = decode(body), json.loads(body)
        if sent["type"] == "rulewheel.correction.tombstone":
            data = {"content": {"form": "text", "text": FORGOTTEN_THEN}}
            original = sent | {"type": "rulewheel.correction.captured", "source": "x", "data": data}
            messages += [
                Message(topic, "shop", json.dumps(original).encode())
                for topic in (Topic.CORRECTIONS, Topic.DECISIONS)
            ]
        is_sent = event.data.TOPIC is Topic.VERDICTS and event.source != "rulewheel/forget"
        messages.append(
            Message(Topic.VERDICTS if is_sent else Topic.DECISIONS, "shop", body.encode())
        )
    with closing(Producer(team.broker)) as producer:
        producer.send(messages)
    team.sql(f"INSERT INTO bookmarks VALUES ('', 'attachment', '{team.namespace}', 'attached')")
    for topic in INPUTS:
        handled = sum(message.topic is topic for message in messages)
        team.sql(f"INSERT INTO offsets VALUES ('workers', '{topic}', 0, {handled})")


@pytest.mark.long
def test_a_cluster_is_upgraded_backed_up_and_restored_as_the_guide_says(tmp_path):
    with scratch_database() as url, closing(Cluster(tmp_path, url, {"project": "shop"})) as team:
        cli = team.cli
        as_release_left_it(team, tmp_path)
        assert team.topics_holding(FORGOTTEN_THEN, TOPICS_THEN)

        follow(team, "Upgrade")
        team.start_worker()
        eventually(lambda: any(line["event"] == "topics_upgraded" for line in team.logs()))
        with closing(Producer(team.broker)) as producer:
            producer.send([Message(Topic.CORRECTIONS, "shop", f"no JSON: {OWNERLESS}".encode())])
        eventually(lambda: letters_holding(team, OWNERLESS))
        team.await_publishing()
        follow(team, "Back up")
        cli.ingest([timeout(7), timeout(8)])
        cli.ok("record", "task", "failed", "--id", "after-the-backup")
        cli.ok("forget", "timeout-7", "--containing", OWNERLESS, "--yes", "--wait")
        assert team.topics_holding(FORGOTTEN_THEN) == set()
        team.await_publishing()
        assert team.stop_workers() == [0]
        digest = cli.digest()

        team.wipe_database()
        follow(team, "Restore")
        assert cli.digest() == digest
        assert letters_holding(team, OWNERLESS) == []

        team.wipe_database()
        cli.ok("rebuild", "--from-topics")
        assert cli.digest() == digest
