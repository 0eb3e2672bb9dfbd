import uuid
from collections.abc import Iterator
from pathlib import Path

import pytest
import structlog

from tests.app.http.api import Api, in_thread
from tests.support.cli import Cli


@pytest.fixture(scope="module", autouse=True)
def _no_logs() -> Iterator[None]:
    """A server in a thread would log into the output of a command that a test runs."""
    before = structlog.get_config()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    yield
    structlog.configure(**before)


@pytest.fixture(scope="module")
def shared(tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[Api, Cli]]:
    folder = tmp_path_factory.mktemp("server")
    with in_thread(folder / "home") as api:
        yield api, Cli(folder / "home", folder / "work")


@pytest.fixture
def project() -> str:
    return f"shop-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def api(shared: tuple[Api, Cli], project: str) -> Api:
    """The module's server, on a project of the test's own."""
    shared[0].params = {"project_id": project}
    return shared[0]


@pytest.fixture
def cli(shared: tuple[Api, Cli], project: str) -> Cli:
    return shared[1].using(project=project)


@pytest.fixture
def alone(tmp_path: Path) -> Cli:
    """A home with no server yet."""
    return Cli(tmp_path / "home", tmp_path / "work")
