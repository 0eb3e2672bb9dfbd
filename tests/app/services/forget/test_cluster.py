from datetime import UTC, datetime

import httpx2
import neo4j

from rulewheel.events.envelope import KEPT, Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.kafka.producer import Message, Producer
from rulewheel_projections.sql.schema import metadata
from tests.app.services.forget.marked import (
    MARKED_CODE,
    MARKER,
    assert_sound,
    marked_lesson,
    marked_preference,
)
from tests.support.cluster import cluster, eventually, graph_settings, search_settings
from tests.support.samples import START, utcnows

SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
# From then on, a journal row that holds the marker fails its transaction.
TRAP = f"""
CREATE FUNCTION refuse() RETURNS trigger AS 'BEGIN RAISE check_violation; END' LANGUAGE plpgsql;
CREATE TRIGGER trap AFTER INSERT OR UPDATE ON journal
FOR EACH ROW WHEN (NEW.body LIKE '%{MARKER}%') EXECUTE FUNCTION refuse()
"""


def stores_holding_it(team):
    found = {name: team.sql(f"SELECT * FROM {name}") for name in metadata.tables}
    url = f"{search_settings()['search_url']}/{team.namespace}-documents/_search?size=1000"
    found["search"] = httpx2.get(url, trust_env=False).raise_for_status().text
    url, *login = graph_settings().values()
    with neo4j.GraphDatabase.driver(url, auth=tuple(login)) as driver:
        query = "MATCH (n {namespace: $namespace}) RETURN properties(n)"
        found["graph"] = driver.execute_query(query, namespace=team.namespace).records
    return {name for name, content in found.items() if MARKER in str(content)}


def send(team, project, id_, content):
    producer = Producer(team.broker)
    producer.send([Message.of(Event(id_, project, START, CorrectionCaptured(content=content)))])
    producer.close()


def test_a_cluster_forgets_in_every_server_and_a_replay_never_writes_it_again(tmp_path):
    with cluster(tmp_path, **search_settings(), **graph_settings()) as team:
        some, whole = team.cli.using(project="some"), team.cli.using(project="whole")
        for cli in (some, whole):
            cli.learn(marked_lesson())
            cli.learn([marked_preference()])
            cli.write({"marked.py": MARKED_CODE})
            cli.ok("check", "marked.py")
        no_diff = {"form": "diffs", "original_diff": MARKER, "corrected_diff": MARKER}
        send(team, "whole", "bad", no_diff)
        eventually(
            lambda: {"journal", "dead_letters", "search", "graph"} <= stores_holding_it(team)
        )

        send(team, "some", "unredacted", {"form": "text", "text": f"use {SECRET} here"})
        team.await_publishing()
        assert team.topics_holding(MARKER) >= {*KEPT, Topic.CORRECTIONS, Topic.VERDICTS}
        assert team.topics_holding(SECRET) == {Topic.CORRECTIONS}

        promise = some.ok("forget", "marked", "marked-tool", "--yes", "--json").json["complete_by"]
        send(team, "some", "marked", {"form": "text", "text": MARKER})
        whole.ok("forget", "--all", "--yes", "--wait")

        assert datetime.fromisoformat(promise) > datetime.now(UTC)
        assert (team.topics_holding(MARKER), team.topics_holding(SECRET)) == (set(), set())
        whole.ingest(utcnows(first=5))
        assert stores_holding_it(team) == set()
        some.ok("reconcile", "--check")
        digests = some.digest(), whole.digest()
        team.wipe_database()
        assert some.items("rules") == []
        team.sql(TRAP)

        some.ok("rebuild", "--from-topics")

        assert (some.digest(), whole.digest()) == digests
        assert (len(some.items("rules")), stores_holding_it(team)) == (1, set())
        assert_sound(whole)
        assert_sound(some)
