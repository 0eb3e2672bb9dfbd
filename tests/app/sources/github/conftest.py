from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.app.sources.github.hub import TOKEN, Hub, serving
from tests.app.sources.github.pulls import base
from tests.support.cli import Cli
from tests.support.repository import Repository


@pytest.fixture
def repository(tmp_path: Path) -> Repository:
    made = Repository(tmp_path / "shop")
    made.commit({"orders.py": base()}, "Begin")
    return made


@pytest.fixture
def hub(repository: Repository) -> Iterator[Hub]:
    with serving(repository) as running:
        yield running


@pytest.fixture
def cli(tmp_path: Path, hub: Hub) -> Cli:
    alone = Cli(tmp_path / "home", hub.repository.path)
    return alone.using(github_api_url=hub.url, github_token=TOKEN)
