"""Neo4j as a projection, written to directly."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from uuid import uuid4

import pytest

from rulewheel.domain.search import Kind
from rulewheel.errors import OutageError, RulewheelError, WrongCallError
from rulewheel.measures.figures import RuleFigures
from rulewheel_app.deployment.deployment import now
from rulewheel_projections.graph.neo4j import GraphAddress, Neo4jGraph
from rulewheel_projections.projection import Update, updates_after
from rulewheel_streams.jobs.rule_figures import figures_of
from tests.support.cluster import graph_settings
from tests.support.graphs import cypher, fill, wipe
from tests.support.pipeline import PROJECT, Pipeline, pipelines
from tests.support.projections import prepared


@pytest.fixture
def address() -> GraphAddress:
    return GraphAddress(*graph_settings().values())


@pytest.fixture
def namespace(address: GraphAddress) -> Iterator[str]:
    name = f"test-{uuid4().hex[:12]}"
    yield name
    wipe(name)


@pytest.fixture
def graph(address: GraphAddress, namespace: str) -> Iterator[Neo4jGraph]:
    with closing(Neo4jGraph(address, namespace)) as made:
        assert prepared(made)
        yield made


@pytest.fixture(scope="module")
def filled(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Pipeline]:
    with pipelines(tmp_path_factory.mktemp("state")) as open_one:
        fill(pipeline := open_one())
        yield pipeline


@pytest.fixture(scope="module")
def updates(filled: Pipeline) -> list[Update]:
    unconnected = Neo4jGraph(GraphAddress(""), "unused")
    return updates_after(filled.store, unconnected, PROJECT, 0)[0]


@pytest.fixture(scope="module")
def figures(filled: Pipeline) -> list[RuleFigures]:
    with filled.store.reading(PROJECT) as state:
        return figures_of(state, now())


def held(updates: list[Update]) -> dict:
    return {update.key: update.record for update in updates if update.record}


def test_a_relationship_may_come_before_its_target(graph: Neo4jGraph, updates: list[Update]):
    written: list[Update] = []
    for kind in (Kind.RULE, Kind.PROPOSAL, Kind.CORRECTION):
        page = [update for update in updates if update.key[0] is kind]
        graph.write(PROJECT, page)
        written += page
        assert dict(graph.scan(PROJECT)) == held(written)
        for _, rule_id in (key for key in held(written) if key[0] is Kind.RULE):
            assert graph.lineage(PROJECT, rule_id).rule_id == rule_id
    graph.write(PROJECT, updates)
    assert dict(graph.scan(PROJECT)) == held(updates)


def test_nodes_that_nothing_names_any_more_go(graph, namespace, updates):
    some = [update for update in updates if update.key[0] is not Kind.PROPOSAL]
    graph.write(PROJECT, some)
    assert graph.projects() == [PROJECT]
    graph.write(PROJECT, [replace(update, record=None) for update in some])
    left = cypher(namespace, "MATCH (n {namespace: $namespace}) RETURN labels(n) AS labels")
    assert left == [{"labels": ["RulewheelNamespace"]}]


def test_figures_are_written_only_where_they_changed_and_outlive_a_write_of_the_rule(
    graph, namespace, updates, figures
):
    graph.write(PROJECT, updates)
    changed = [figures[0].model_copy(update={"evaluations": 9}), *figures[1:]]
    written = [graph.write_figures(PROJECT, one, {}) for one in (figures, figures, changed)]
    graph.write(PROJECT, updates)
    assert [*written, graph.write_figures(PROJECT, changed, {})] == [len(figures), 0, 1, 0]
    assert dict(graph.scan(PROJECT)) == held(updates)

    cypher(
        namespace, "MATCH (:Rule {namespace: $namespace})-[r:BROKEN_BY]->() SET r.recurrences = 7"
    )
    assert dict(graph.scan(PROJECT)) != held(updates)
    assert graph.write_figures(PROJECT, changed, {}) == 1
    assert dict(graph.scan(PROJECT)) == held(updates)

    graph.write_figures(PROJECT, [], {})  # as when they are retired
    left = "MATCH (n {namespace: $namespace}) WHERE n:Agent OR n.trend IS NOT NULL RETURN n"
    assert cypher(namespace, left) == []


def test_a_position_is_not_moved_past_a_gap(graph: Neo4jGraph):
    graph.advance(PROJECT, 0, 5)
    graph.advance(PROJECT, 8, 9)
    assert graph.positions() == {PROJECT: 5}


def test_a_stray_node_without_an_id_is_found_and_deleted(graph: Neo4jGraph, namespace: str):
    cypher(namespace, "CREATE (:Rule {namespace: $namespace, project: $project})")
    ((key, _),) = graph.scan(PROJECT)
    graph.write(PROJECT, [Update(key, 1, None)])
    assert graph.projects() == []


def test_a_wipe_is_noticed_once_even_after_later_writes(graph, namespace, updates):
    assert not prepared(graph)
    wipe(namespace)
    graph.write(PROJECT, updates[:1])
    assert [prepared(graph), prepared(graph)] == [True, False]


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_absent_server_is_a_quiet_outage(scheme: str, capfd: pytest.CaptureFixture[str]):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listening
        address = GraphAddress(f"{scheme}://127.0.0.1:{ours.getsockname()[1]}")
        with closing(Neo4jGraph(address, "unused")) as graph:
            for call in (lambda: prepared(graph), lambda: list(graph.scan(PROJECT))):
                with pytest.raises(OutageError, match="cannot use the graph server"):
                    call()
    assert capfd.readouterr().err == ""


def test_an_unknown_database_is_an_outage(address: GraphAddress):
    graph = Neo4jGraph(replace(address, database="absent"), "unused")
    with closing(graph), pytest.raises(OutageError, match="absent"):
        graph.conflicts(PROJECT)


def test_a_url_of_another_kind_is_a_wrong_call():
    with pytest.raises(WrongCallError, match="graph_url must look like"):
        prepared(Neo4jGraph(GraphAddress("not a url"), "unused"))


def test_a_missing_driver_names_the_extra(monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setitem(sys.modules, "neo4j", None)
    with pytest.raises(RulewheelError, match="`cluster` extra"):
        prepared(Neo4jGraph(GraphAddress(""), "unused"))


def test_making_and_closing_it_loads_no_driver():
    program = (
        "import sys; from rulewheel_projections.graph.neo4j import *;"
        "Neo4jGraph(GraphAddress(''), 'unused').close(); sys.exit('neo4j' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
