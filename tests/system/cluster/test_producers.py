import json
import os
import re
import socket
import subprocess
from base64 import b64encode
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from cloudevents.core.bindings import kafka as binding
from cloudevents.core.v1.event import CloudEvent
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import ConfigResource

import rulewheel
from rulewheel.events.envelope import Topic
from rulewheel.events.wire import decode
from rulewheel.kafka.topics import reading
from tests.app.http.api import event
from tests.support.cluster import cluster, eventually
from tests.support.samples import utcnows
from tests.support.stack import variable


def published(team, topic):
    with reading(team.broker) as reader:
        return [record.value for batch in reader.read(topic, {}, 500) for record in batch]


def test_a_service_corrects_approves_and_reports_through_the_client(team, cli, project):
    with rulewheel.Client(team.broker, project) as client:
        for row in utcnows() * 2:
            change = rulewheel.FileChange(
                path=row["path"], before=row["before"], after=row["after"]
            )
            client.correct(change, id=row["id"])
        cli.ok("drain")
        preview = cli.ok("proposals", "show", cli.only("proposals")["id"], "--json").json
        client.approve(preview["id"], digest=preview["digest"], actor="lead")
        cli.ok("drain")
        found = rulewheel.Flagged(id="f", path="a.py", line=1, shadow=True)
        client.record(
            [
                rulewheel.Verdict(
                    evaluation_id="e", rule_id=cli.only("rules")["id"], findings=[found]
                )
            ]
        )
        cli.ok("drain")

    rule = cli.only("rules")
    assert preview["cluster_size"] == 3
    assert (rule["approved_by"], rule["evaluations"], rule["findings"]) == ("lead", 1, 1)


def test_the_client_keeps_a_secret_out_of_every_topic(team, cli, project):
    secret = "ghp_" + "a1B2" * 9
    with rulewheel.Client(team.broker, project) as client:
        client.correct(rulewheel.Remark(text=f"never paste {secret} in {project}"), id="one")
    cli.ok("drain")

    def steps():
        return [value for value in published(team, Topic.DECISIONS) if b"never paste" in value]

    everything = b"".join(eventually(steps) + published(team, Topic.CORRECTIONS))
    assert f"never paste REDACTED in {project}".encode() in everything
    assert secret.encode() not in everything


def test_the_client_refuses_a_bad_event_before_sending_it(team, project):
    with (
        rulewheel.Client(team.broker, project) as client,
        pytest.raises(rulewheel.BadInputError, match="time"),
    ):
        client.correct(rulewheel.Remark(text="no"), id="one", occurred_at=datetime(2025, 1, 1))  # noqa: DTZ001


def test_the_client_never_claims_a_delivery_that_failed():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        broker = rulewheel.Broker(f"127.0.0.1:{unused.getsockname()[1]}", timeout_seconds=1)
        with rulewheel.Client(broker, "shop") as client, pytest.raises(rulewheel.OutageError):
            client.correct(rulewheel.Remark(text="no"), id="one")


def test_the_topics_that_a_restore_reads_never_expire(team):
    names = [team.broker.name_of(topic) for topic in Topic if topic is not Topic.DEAD_LETTERS]
    with closing(KafkaAdminClient(**team.broker.client_options())) as admin:
        described = admin.describe_configs([ConfigResource("TOPIC", name) for name in names])

    assert {described["topic"][name]["retention.ms"]["value"] for name in names} == {"-1"}
    assert team.cli.ok("topics", "create").stdout == "All topics exist.\n"


def kcat(team, topic, lines, *options):
    command = [variable("KCAT"), "-P", "-b", team.broker.servers, "-t", team.broker.name_of(topic)]
    subprocess.run([*command, *options], input="\n".join(lines).encode(), check=True)


@pytest.mark.parametrize("compression", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_a_plain_producer_in_another_language_works(team, cli, project, compression):
    envelope = {"specversion": "1.0", "source": "kcat", "type": "rulewheel.correction.captured"}
    events = [
        envelope
        | {"id": row["id"], "time": row["occurred_at"], "project": project}
        | {"data": {"content": row | {"form": "file"}}}
        for row in utcnows()
    ]
    # No key, so one project's corrections may land on any partition.
    kcat(team, Topic.CORRECTIONS, map(json.dumps, events), "-z", compression)
    cli.ok("drain")

    assert cli.only("proposals")["cluster_size"] == 3
    assert any(project.encode() in value for value in published(team, Topic.CORRECTIONS))


def produce(team, topic, messages):
    """Each is a value and its headers."""
    with closing(KafkaProducer(**team.broker.client_options())) as producer:
        name = team.broker.name_of(topic)
        for sent in [producer.send(name, value, b"k", list(h.items())) for value, h in messages]:
            sent.get(30)


def test_every_mode_of_the_kafka_binding_is_taken_and_the_sdk_reads_ours(team, cli, project):
    def plain(id_):
        return event(id_) | {"project": project}

    def by_sdk(id_, mode):
        attributes = {k: v for k, v in plain(id_).items() if k not in ("data", "time")}
        message = mode(CloudEvent(attributes, plain(id_)["data"]))
        return message.value, message.headers

    packed = plain("base64")
    packed["data_base64"] = b64encode(json.dumps(packed.pop("data")).encode()).decode()
    batch = json.dumps([plain("first"), plain("second")]).encode()
    messages = [
        by_sdk("50%25 é", binding.to_binary_event),
        by_sdk("structured", binding.to_structured_event),
        (json.dumps(packed).encode(), {}),
        (batch, {"content-type": b"application/cloudevents-batch+json"}),
    ]
    produce(team, Topic.CORRECTIONS, messages)
    cli.ok("drain")

    ids = {one["id"] for one in cli.items("corrections")}
    assert ids == {"50%25 é", "structured", "base64", "first", "second"}
    name, options = team.broker.name_of(Topic.DECISIONS), team.broker.client_options()
    with closing(KafkaConsumer(**options, auto_offset_reset="earliest")) as consumer:
        consumer.assign([TopicPartition(name, number) for number in range(2)])
        ours = next(consumer)
    assert dict(ours.headers) == {"content-type": b"application/cloudevents+json"}
    read = binding.from_kafka_event(binding.KafkaMessage(dict(ours.headers), ours.key, ours.value))
    assert read.get_id() == decode(ours.value).id


def test_a_kafka_producer_learns_what_became_of_each_event(team, cli, project):
    def value(id_, *kind, **data):
        return event(id_, *kind, **data) | {"project": project, "source": project}

    secret = "ghp_" + "a1B2" * 9
    hidden = {"data": None, "data_base64": b64encode(f"say {secret}".encode()).decode()}
    sent = {
        "good": value("good"),
        "late": value("late") | {"time": "2962-01-01T00:00:00Z"},
        "spaced": value("spaced") | {"project": f"{project} "},
        "misplaced": value("misplaced", "tool.failed", tool="x"),
        "hidden": value("hidden") | hidden,
    }
    messages = [(json.dumps(one).encode(), {}) for one in sent.values()]
    messages.append((json.dumps(value("cut")).encode()[:-30], {}))

    def receipt(id_):
        return cli.run("events", "show", id_, "--source", project, "--json")

    team.stop_workers()
    try:
        produce(team, Topic.CORRECTIONS, messages)
        assert receipt("good").json["status"] == "waiting"
        assert "no event" in receipt("never-sent").stderr
    finally:
        team.start_worker()
    cli.ok("drain")

    assert receipt("good").json["status"] == "applied"
    causes = {"late": "clock", "spaced": "space", "misplaced": "belongs on", "cut": "invalid JSON"}
    for id_, cause in causes.items():
        refused = receipt(id_).json
        assert (refused["status"], cause in refused["reason"]) == ("refused", True), refused
    letters = cli.ok("dead-letters", "list", "--json").stdout
    assert "say REDACTED" in letters
    assert hidden["data_base64"] not in letters


def test_changes_are_published_once_whatever_is_rebuilt(team, cli, project):
    def announced():
        events = map(decode, published(team, Topic.CHANGES))
        return [one.data.TYPE for one in events if one.project == project]

    cli.ingest(utcnows())
    cli.approve(cli.only("proposals")["id"])
    cli.ok("rebuild")
    cli.ok("rules", "retire", cli.only("rules")["id"], "--reason", "Not needed.")

    eventually(lambda: "rulewheel.rule.retired" in announced())
    assert [kind for kind in announced() if kind != "rulewheel.proposal.updated"] == [
        f"rulewheel.{kind}"
        for kind in ("proposal.made", "proposal.approved", "rule.approved", "rule.retired")
    ]


def test_transactions_leave_no_lag_and_an_aborted_event_is_not_applied(team, cli, project):
    name, options = team.broker.name_of(Topic.VERDICTS), team.broker.client_options()
    with closing(KafkaProducer(**options, transactional_id=project)) as producer:
        producer.init_transactions()
        places = {}
        for number in range(30):
            kept = number % 3 and number < 21  # the last offsets are all aborted ones
            data = event(f"{'kept' if kept else 'aborted'}-{number}", "tool.failed", tool="x")
            producer.begin_transaction()
            sent = producer.send(name, json.dumps(data | {"project": project}).encode(), b"k")
            places[bool(kept)] = sent.get(30)
            (producer.commit_transaction if kept else producer.abort_transaction)()
    cli.ok("drain")

    journal = cli.ok("export").stdout
    assert (journal.count('"kept-'), journal.count("aborted")) == (14, 0)
    assert not any(b"aborted" in value for value in published(team, Topic.VERDICTS))
    last = places[True]
    with closing(KafkaConsumer(**options, group_id=f"{team.namespace}-verdicts")) as group:
        commits = set()
        eventually(
            lambda: commits.add(group.committed(last.topic_partition)) or last.offset + 1 in commits
        )
    assert len(commits) < 14, "each commit got past only one transaction"


def test_the_manuals_kcat_example_works(team):
    page = (Path(__file__).parents[3] / "docs/guides/send-events.md").read_text()
    example = next(
        code for code in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) if "kcat" in code
    )
    example = example.replace("rulewheel.corrections", team.broker.name_of(Topic.CORRECTIONS))
    path = f"{Path(variable('KCAT')).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-ec", example], env={"BROKER": team.broker.servers, "PATH": path}, check=True
    )
    cli = team.cli.using(project=re.search(r'"project": *"([^"]+)"', example)[1])
    cli.ok("drain")

    assert len(cli.items("corrections")) == 1


def test_a_bad_record_goes_to_the_dead_letters_and_its_partition_goes_on(team, cli, project):
    kcat(
        team,
        Topic.CORRECTIONS,
        [f"{project}:broken {project}"],
        "-K",
        ":",
        "-X",
        "partitioner=murmur2_random",
    )
    cli.ingest(utcnows())

    def letters():
        all_ = (decode(value).data for value in published(team, Topic.DEAD_LETTERS))
        return [letter for letter in all_ if project in letter.excerpt]

    (letter,) = eventually(letters)
    assert re.fullmatch(r"rulewheel\.corrections\[\d\]@\d+", letter.origin)
    assert letter.id in [one["id"] for one in cli.items("dead-letters")]
    assert cli.only("proposals")["cluster_size"] == 3


def test_commands_and_workers_sign_in_over_tls_and_sasl(tmp_path):
    secure = {
        name: variable(f"KAFKA_SECURE_{name.upper()}") for name in ("servers", "user", "password")
    }
    settings = {f"kafka_{name}": value for name, value in secure.items()}
    settings |= {"kafka_security": "SASL_SSL", "kafka_ca_file": variable("KAFKA_SECURE_CA")}
    with cluster(tmp_path, **settings) as team:
        assert team.cli.ingest(utcnows()).json["pending_proposals"] == 1

        refused = team.cli.using(kafka_password="wrong", kafka_timeout=1).run("topics", "create")
        assert (refused.code, "credentials" in refused.stderr) == (1, True)
