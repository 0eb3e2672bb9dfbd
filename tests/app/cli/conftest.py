from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.cli import Cli
from tests.support.cluster import Cluster, cluster
from tests.support.marks import long
from tests.support.repository import Repository


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "deploy" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker
        wanted = marked("in_a_cluster_too") or metafunc.config.getoption("both_deployments")
        both = bool(wanted) and not marked("embedded_only")
        metafunc.parametrize("deploy", ["embedded", *long("cluster") * both], indirect=True)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A file's cluster runs come last, so that its worker does not idle through the others."""
    files = [list(file) for _, file in groupby(items, lambda item: item.path)]
    items[:] = [item for file in files for item in sorted(file, key=_is_in_a_cluster)]


def _is_in_a_cluster(item: pytest.Item) -> bool:
    return hasattr(item, "callspec") and item.callspec.params.get("deploy") == "cluster"


@pytest.fixture(scope="module")  # no longer, since an idle worker takes a tenth of a core
def team(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    with cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def deploy(request: pytest.FixtureRequest, tmp_path: Path) -> Callable[[str], Cli]:
    """Each name is separate and empty: a home of its own, or a project of the shared cluster."""

    def named(name: str) -> Cli:
        cli = Cli(tmp_path / name / "home", tmp_path / name / "work")
        if request.param == "embedded":
            return cli
        variables = request.getfixturevalue("team").cli.variables
        return replace(cli, variables=variables).using(project=f"{name}-{uuid4().hex[:8]}")

    return named


@pytest.fixture
def cli(deploy: Callable[[str], Cli]) -> Cli:
    return deploy("first")


@pytest.fixture
def other(deploy: Callable[[str], Cli]) -> Cli:
    return deploy("second")


@pytest.fixture
def repository(cli: Cli) -> Repository:
    return Repository(cli.folder)
