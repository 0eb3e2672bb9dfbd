import json
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Any

import pytest

from rulewheel.domain.search import Kind, Query
from rulewheel_projections.rebuild import refill
from rulewheel_projections.search.server import ServerSearch
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.store import Store
from tests.projections.search.servers import Operator, closed_port, withdraw
from tests.support.cli import Cli
from tests.support.cluster import Cluster, cluster, eventually, search_settings
from tests.support.samples import remark, utcnows

REINDEX = Path(__file__).parents[3] / "scripts" / "reindex_elasticsearch.py"


def operator_of(running: Cluster) -> Operator:
    return Operator(search_settings()["search_url"], running.namespace)


@pytest.fixture(scope="module")
def running(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    settings: dict[str, Any] = search_settings()
    with cluster(tmp_path_factory.mktemp("search"), **settings) as made:
        yield made
    operator_of(made).wipe()


@pytest.fixture
def project(request: pytest.FixtureRequest) -> str:
    return str(request.node.name)


@pytest.fixture
def cli(running: Cluster, project: str) -> Cli:
    return running.cli.using(project=project)


@pytest.fixture
def operator(running: Cluster) -> Operator:
    return operator_of(running)


@pytest.fixture
def search(operator: Operator) -> Iterator[ServerSearch]:
    with closing(ServerSearch(operator.address, operator.namespace)) as made:
        yield made


@pytest.fixture
def store(running: Cluster) -> Iterator[Store]:
    with closing(Database.on_postgres(running.database_url)) as database:
        yield Store(database, publish=True)


def found(cli: Cli, *words: str, kind: str = "correction") -> list[str]:
    answer = cli.ok("rules", "search", *words, "--kind", kind, "--limit", "1000", "--json")
    return sorted(item["id"] for item in answer.json["items"])


def test_search_reads_its_own_writes(cli: Cli) -> None:
    rule = cli.learn(utcnows())
    assert found(cli, "utcnow", kind="rule") == [rule]
    assert found(cli, "datetime.utcnow") == ["utcnow-0", "utcnow-1", "utcnow-2"]
    assert "«utcnow»" in cli.ok("rules", "search", "utcn").stdout


def test_a_withdrawn_proposal_goes(cli: Cli, store: Store, project: str) -> None:
    cli.ingest(utcnows())
    assert found(cli, kind="proposal") == [cli.only("proposals")["id"]]
    withdraw(store, project)
    assert found(cli, kind="proposal") == []
    cli.ok("reconcile", "search", "--check")


def test_a_reindex_beside_traffic_leaves_no_gap(
    cli: Cli, search: ServerSearch, operator: Operator, project: str
) -> None:
    cli.ingest(utcnows())
    sent, before, over = found(cli), operator.indices(), Event()

    def poll() -> None:
        seen = set(sent[:3])
        while not over.wait(0.01):
            hits = search.find(project, Query("", Kind.CORRECTION, limit=1000))
            ids = {one.document.id for one in hits}
            assert ids >= seen
            seen = ids

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(poll)
        try:
            command = [sys.executable, str(REINDEX)]
            with subprocess.Popen(command, cwd=cli.folder, env=cli.environment) as script:
                while script.poll() is None:
                    row = remark(len(sent), f"word{len(sent)}")
                    cli.ingest([row])
                    sent.append(row["id"])
            assert script.returncode == 0
            assert found(cli) == sorted(sent)
        finally:
            over.set()
        reader.result()
    ((index, aliases),) = operator.indices().items()
    assert index not in before
    assert aliases == [operator.alias]
    cli.ok("reconcile", "search", "--check")


def test_an_interrupted_rebuild_resumes(
    cli: Cli, store: Store, search: ServerSearch, operator: Operator, project: str
) -> None:
    cli.ingest(utcnows())
    expected, before = found(cli), operator.indices()

    def interrupt(reached: str, _: int) -> None:
        if reached == project:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        refill(store, search, interrupt)
    (twin,) = operator.indices().keys() - before.keys()
    first = operator.hits(project)["utcnow-0"]["_id"]
    written = operator.call("GET", f"{twin}/_doc/{first}")["_seq_no"]
    cli.ingest([remark(0)])
    assert found(cli) == ["remark-0", *expected]

    cli.ok("rebuild", "search")
    assert operator.indices() == {twin: [operator.alias]}
    assert operator.call("GET", f"{twin}/_doc/{first}")["_seq_no"] == written
    assert found(cli) == ["remark-0", *expected]


def test_reconcile_names_drift_and_mends_it(cli: Cli, operator: Operator, project: str) -> None:
    cli.ingest(utcnows())
    expected, hits = found(cli), operator.hits(project)
    lost, changed = hits["utcnow-0"], hits["utcnow-1"]
    source, place = changed["_source"], f"{operator.alias}/_doc"
    operator.call("DELETE", f"{place}/{lost['_id']}")
    operator.call("PUT", f"{place}/{changed['_id']}", source | {"title": "Altered"})
    operator.call("PUT", f"{place}/one", source | {"id": "stray"})
    operator.call("PUT", f"{place}/two?refresh=true", source | {"project": "unknown"})
    damaged = operator.hits(project)

    checked = cli.run("reconcile", "search", "--check", "--json")
    assert checked.code == 1
    assert {(one["project"], one["fault"], one["id"]) for one in checked.json["items"]} == {
        (project, "missing", "utcnow-0"),
        (project, "stale", "utcnow-1"),
        (project, "extra", "stray"),
        ("unknown", "extra", "utcnow-1"),
    }
    assert operator.hits(project) == damaged

    cli.ok("reconcile", "search")
    cli.ok("reconcile", "--check")
    assert found(cli) == expected


def test_a_deleted_index_is_refilled(cli: Cli, operator: Operator) -> None:
    cli.ingest(utcnows())
    expected = found(cli)
    operator.wipe()
    cli.ingest([remark(0)])
    eventually(operator.indices)
    eventually(lambda: cli.run("reconcile", "search", "--check").code == 0)
    assert found(cli) == ["remark-0", *expected]


def test_a_server_that_is_down_delays_only_search(running: Cluster, cli: Cli) -> None:
    running.stop_workers()
    with closed_port() as url:
        running.start_worker(search_url=url)
        cut_off = cli.using(search_url=url)
        rule = cut_off.learn(utcnows())
        assert cut_off.only("rules")["id"] == rule
        eventually(lambda: url in json.dumps(running.logs()))
        running.start_worker("--role", "search")
        eventually(lambda: found(cli, kind="rule") == [rule])
        refused = cut_off.run("rules", "search", "utcnow")
    assert refused.code == 1
    assert f"cannot use the search server {url}" in refused.stderr
