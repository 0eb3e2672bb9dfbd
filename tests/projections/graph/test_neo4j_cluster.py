"""The graph that a worker keeps in Neo4j: the manual's queries, drift and repair."""

import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import RulesDelivered
from tests.support.analysts import QUERIES
from tests.support.cluster import eventually
from tests.support.graphs import Served, Shop, fill, served, wipe
from tests.support.pipeline import PROJECT
from tests.support.samples import remark

ROOT = Path(__file__).parents[3]
HERE = "namespace: $namespace, project: $project"
AWARE, BILLING = "Use aware times.", "Bill by the ledger's clock."


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Served]:
    with served(tmp_path_factory.mktemp("graph")) as made:
        yield made


@pytest.fixture(scope="module")
def shop(server: Served) -> Shop:
    filled = fill(server.pipeline)
    eventually(lambda: server.cluster.cli.run("reconcile", "graph", "--check").code == 0)
    refreshed(server)
    return filled


def refreshed(server: Served) -> None:
    marker = "MATCH (n:RulewheelNamespace {namespace: $namespace}) WHERE n.figures_at > $now"
    now = datetime.now(UTC)
    eventually(lambda: server.cypher(f"{marker} RETURN 1", now=now))


def everything(server: Served) -> list[str]:
    rows = server.cypher(
        """MATCH (n {namespace: $namespace}) WHERE NOT n:RulewheelNamespace|RulewheelPosition
        OPTIONAL MATCH (n)-[r]->(m)
        RETURN labels(n), [k IN keys(n) | [k, n[k]]] AS own, type(r), r.reason, m.id"""
    )
    return sorted(repr(row | {"own": sorted(row["own"])}) for row in rows)


def test_each_query_in_the_manual_gives_its_answer(server: Served, shop: Shop):
    found = {
        title: [tuple(row.values()) for row in server.cypher(query)]
        for title, query in QUERIES.items()
    }
    said = {rule["id"]: rule["statement"] for rule in server.cluster.cli.items("rules")}
    opposed = [said[id_] for id_ in sorted([shop.uv, shop.pip])]
    assert found == {
        "Rules with the most evidence": [(AWARE, 3), (said[shop.uv], 1)],
        "Mistakes that came back": [(AWARE, 1, "2025-04-10")],
        "Lessons that span repositories": [(AWARE, ["jobs", "web"])],
        "Whose corrections became rules": [("backend", 2, 1), ("platform", 2, 1)],
        "Conflicts that no override settles": [(*opposed, "they ask for opposite things")],
        "What rests on each rule": [(AWARE, 2), (BILLING, 1)],
        "Rules by scope": [("**", 4), ("*.py", 1), ("billing/*.py", 1)],
        "Corrections that no proposal or rule accounts for": [("stray-5", "tools/é.py")],
    }


def test_a_link_reaches_the_server_and_leaves_it(server: Served, shop: Shop):
    cli, ends = server.cluster.cli, (shop.alone, "CONFLICTS_WITH", shop.clock)
    cli.ok("rules", "link", *ends)
    eventually(lambda: cli.ok("graph", "conflicts", "--json").json["total"] == 2)
    cli.ok("rules", "link", *ends, "--remove")
    eventually(lambda: cli.ok("graph", "conflicts", "--json").json["total"] == 1)


def test_a_report_that_commits_after_a_later_one_is_counted_too(server: Served, shop: Shop):
    def delivered(rule_id):
        report = RulesDelivered(conversation="one", rule_ids=[rule_id])
        return [Event(f"delivery-{rule_id}", PROJECT, datetime.now(UTC), report)]

    def is_counted(rule_id):
        return server.cypher(f"MATCH (:Rule {{{HERE}, id: '{rule_id}', deliveries: 1}}) RETURN 1")

    with server.pipeline.store.writing(PROJECT) as slow:
        slow.append(delivered(shop.uv))
        server.pipeline.store.add_verdicts(PROJECT, delivered(shop.pip))
        eventually(lambda: is_counted(shop.pip))

    eventually(lambda: is_counted(shop.uv))


def test_tampering_is_named_without_a_change_and_then_mended(server: Served, shop: Shop):
    cli, sound = server.cluster.cli, everything(server)
    for statement in (
        f"MATCH (n:Correction {{{HERE}, id: 'stray-5'}}) DETACH DELETE n",
        f"MATCH (:Rule {{{HERE}}})-[r:DEPENDS_ON]->() DELETE r",
        f"MATCH (n:Rule {{{HERE}, id: '{shop.alone}'}}) SET n.severity = point({{x: 1, y: 2}})",
        f"CREATE (:Rule {{{HERE}, id: 'forged'}})-[:APPLIES_TO]->(:Scope {{{HERE}, id: 'x'}})",
        f"CREATE (:Author {{{HERE}, id: 'nobody'}})",
        "CREATE (:Proposal {namespace: $namespace, project: 'unknown', id: 'lost'})",
    ):
        server.cypher(statement)
    tampered = everything(server)

    checked = cli.run("reconcile", "graph", "--check", "--json")
    assert checked.code == 1
    assert {(d["project"], d["fault"], d["kind"], d["id"]) for d in checked.json["items"]} == {
        (PROJECT, "missing", "correction", "stray-5"),
        (PROJECT, "stale", "rule", shop.clock),
        (PROJECT, "stale", "rule", shop.alone),
        (PROJECT, "extra", "rule", "forged"),
        (PROJECT, "extra", "author", "nobody"),
        ("unknown", "extra", "proposal", "lost"),
    }
    assert everything(server) == tampered
    assert "reconcile graph" in cli.run("graph", "lineage", shop.alone).stderr

    script = [sys.executable, ROOT / "scripts/reconcile_graph.py"]
    mended = subprocess.run(script, cwd=cli.folder, env=cli.environment, capture_output=True)
    assert mended.returncode == 0, mended.stderr
    assert everything(server) == sound
    cli.ok("reconcile", "graph", "--check")


def test_a_graph_that_release_0_1_0_wrote_gains_what_it_lacks_by_itself(server: Served, shop: Shop):
    sound = everything(server)
    server.cypher(
        """MATCH (n {namespace: $namespace})
        REMOVE n.counted, n.figures_seal, n.recurrences, n.trend
        WITH n WHERE n:Agent|RulewheelPosition DETACH DELETE n"""
    )
    server.cluster.stop_workers()
    server.cluster.start_worker()
    eventually(lambda: everything(server) == sound)


def test_a_server_that_went_back_to_an_older_dump_is_filled_up_at_its_next_write(server, shop):
    cli, position = server.cluster.cli, f"MATCH (p:RulewheelPosition {{{HERE}}})"
    (then,) = server.cypher(f"{position} RETURN p.step AS step")
    late = f"MATCH (c:Correction {{{HERE}, id: 'remark-1'}})"
    server.pipeline.ingest([remark(1)])
    eventually(lambda: server.cypher(f"{late} RETURN 1"))
    server.cypher(f"{position} {late} SET p.step = $step DETACH DELETE c", **then)

    server.pipeline.ingest([remark(2)])

    eventually(lambda: server.cypher(f"{late} RETURN 1"))
    cli.ok("reconcile", "graph", "--check")


def test_a_wiped_graph_is_rebuilt_as_it_was(server: Served, shop: Shop):
    cli, sound = server.cluster.cli, everything(server)
    server.cluster.stop_workers()  # or one would fill it first
    wipe(server.cluster.namespace)
    assert everything(server) == []
    assert cli.ok("rebuild", "graph").stdout == "Rebuilt graph.\n"
    assert everything(server) == sound
    cli.ok("reconcile", "graph", "--check")
