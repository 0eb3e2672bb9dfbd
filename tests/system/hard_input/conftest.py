from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository


@pytest.fixture
def repository(tmp_path: Path) -> Repository:
    return Repository(tmp_path / "shop")


@pytest.fixture
def cli(tmp_path: Path, repository: Repository) -> Cli:
    return Cli(tmp_path / "home", repository.path)
