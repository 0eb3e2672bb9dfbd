import gc
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.pipeline import Opener, Pipeline, pipelines
from tests.support.shortcuts import quick_databases

gc.set_threshold(50_000)  # as the command does


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--both-deployments",
        action="store_true",
        help="Run every command-line test in a cluster too, unless it is marked embedded_only.",
    )


@pytest.fixture(scope="session", autouse=True)
def _shortcuts(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    gc.freeze()  # or each collection walks every module and every test
    with quick_databases(tmp_path_factory.mktemp("shortcuts")):
        yield


@pytest.fixture
def open_pipeline(tmp_path: Path) -> Iterator[Opener]:
    with pipelines(tmp_path) as open_one:
        yield open_one


@pytest.fixture
def pipeline(open_pipeline: Opener) -> Pipeline:
    return open_pipeline()


@pytest.fixture
def cli(tmp_path: Path) -> Cli:
    """Embedded, in an empty folder."""
    return Cli(tmp_path / "home", tmp_path / "work")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The long files first, so that no process is left with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(("tests/scripts/", "tests/system/")))
