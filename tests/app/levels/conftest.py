from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository


@pytest.fixture
def shop(tmp_path: Path) -> Cli:
    variables = {"HOME": str(tmp_path / "user"), "RULEWHEEL_BACKGROUND_DRAIN": "off"}
    return Cli(tmp_path / "home", Repository(tmp_path / "shop").path, variables)


@pytest.fixture
def blog(shop: Cli, tmp_path: Path) -> Cli:
    """Another repository of the same person's, in which `init` never ran."""
    return shop.within(Repository(tmp_path / "blog").path)
