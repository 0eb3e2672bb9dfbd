from collections.abc import Callable
from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository


@pytest.fixture
def deploy(tmp_path: Path) -> Callable[[str], Cli]:
    """The one place that chooses the deployment. Each name is a separate, empty one."""
    return lambda name: Cli(tmp_path / name / "home", tmp_path / name / "work")


@pytest.fixture
def cli(deploy: Callable[[str], Cli]) -> Cli:
    return deploy("first")


@pytest.fixture
def other(deploy: Callable[[str], Cli]) -> Cli:
    return deploy("second")


@pytest.fixture
def repository(cli: Cli) -> Repository:
    return Repository(cli.folder)
