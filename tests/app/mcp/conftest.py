from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository


@pytest.fixture
def cli(tmp_path: Path) -> Cli:
    return Cli(tmp_path / "home", Repository(tmp_path / "shop").path)
