"""Apply the manual's Kafka grants on a broker with its authorizer on, and try each principal.

Usage: python -m benchmarks.acls
"""

import sys
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path

import pytest
from kafka import KafkaConsumer

from rulewheel import Client
from rulewheel.domain.corrections import Remark
from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.events.verdicts import Verdict
from rulewheel.kafka.producer import Message, Producer
from rulewheel.kafka.purging import purging
from rulewheel.kafka.topics import expiring_topics, reading
from tests.app.http.api import in_thread
from tests.support.acls import grant_as_documented, guarded_broker
from tests.support.cluster import cluster, eventually
from tests.support.samples import utcnows
from tests.support.stacks import own_stack

REFUSED = "ACLs do not let this account"
TROUBLE = ("outage", "role_failed", "agent_crashed", "retention_unknown")


def try_each_principal(folder):
    with guarded_broker() as accounts, cluster(folder, worker=False, project="shop") as team:
        grant_as_documented(team.broker)
        reporter, follower, worker = (
            accounts.broker(team.broker, user) for user in ("reporter", "follower", "worker")
        )
        cli = team.cli.using(**accounts.settings("maintainer"))
        eventually(lambda: cli.run("reconcile", "--check").code == 0)  # the grants have arrived
        with purging(team.broker) as purger:  # as 0.1.0 made it, so that the worker upgrades it
            purger.set([Topic.DECISIONS], {"cleanup.policy": "delete"})
        team.start_worker(**accounts.settings("worker"))

        cli.ingest(utcnows())
        proposal = cli.ok("proposals", "show", cli.only("proposals")["id"], "--json").json
        with Client(reporter, "shop") as client:
            client.correct(Remark(text="Use the old gateway."), id="said")
            client.record([Verdict(evaluation_id="one", rule_id="any")])
            with pytest.raises(OutageError, match=REFUSED):
                client.approve(proposal["id"], digest=proposal["digest"], actor="lead")
        cli.ok("drain")
        assert (len(cli.items("corrections")), cli.items("rules")) == (4, [])
        cli.approve(proposal["id"])

        assert writable(reporter) == {Topic.CORRECTIONS, Topic.VERDICTS}
        assert writable(follower) == set()
        with pytest.raises(OutageError, match=REFUSED), reading(reporter) as reader:
            reader.tail(Topic.CORRECTIONS, {})
        options = follower.client_options() | {"auto_offset_reset": "earliest"}
        changes = KafkaConsumer(follower.name_of(Topic.CHANGES), group_id="follower-1", **options)
        with closing(changes):
            eventually(lambda: "rule.approved" in str(changes.poll(timeout_ms=200)))

        own: dict = {"namespace": team.namespace, "database_url": team.database_url}
        with in_thread(folder / "server", **own, **accounts.settings("maintainer")) as api:
            eventually(lambda: api.get("/readyz").json()["status"] == "ok")

        cli.ok("forget", "said", "--yes", "--wait")
        assert team.topics_holding("old gateway") == set()
        assert "topics_upgraded" in [line["event"] for line in team.logs()]
        assert expiring_topics(worker) == []
        assert [line for line in team.logs() if line["event"] in TROUBLE] == []

        cli.ok("reconcile", "--check")
        digest = cli.digest()
        team.wipe_database()
        cli.ok("rebuild", "--from-topics")
        assert cli.digest() == digest
        cli.ok("reconcile", "--check")
        assert writable(worker) == set(Topic) - {Topic.APPROVALS}  # `github` reports merges


def writable(broker):
    allowed = set()
    with closing(Producer(broker)) as producer:
        for topic in Topic:
            try:
                producer.send([Message(topic, "shop", b"a trial")])
                allowed.add(topic)
            except OutageError as error:
                if REFUSED not in str(error):
                    raise
    return allowed


if __name__ == "__main__":
    with (
        own_stack("acls-database", ("postgres", "kafka")),
        tempfile.TemporaryDirectory() as scratch,
        redirect_stdout(sys.stderr),
    ):
        try_each_principal(Path(scratch))
    print("Each principal did its job, and the reporter could not approve.")
