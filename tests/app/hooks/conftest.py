from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.repository import Repository


@pytest.fixture
def cli(tmp_path: Path) -> Cli:
    return Cli(tmp_path / "home", tmp_path / "shop")


@pytest.fixture
def repository(cli: Cli) -> Repository:
    return Repository(cli.folder)


@pytest.fixture
def agent(cli: Cli, repository: Repository, request: pytest.FixtureRequest) -> Iterator[Agent]:
    """The hook hides its own failures, so a test fails on any that it did not expect."""
    yield Agent(cli)
    if "failing" not in request.fixturenames:
        assert [file.read_text() for file in cli.home.rglob("errors.jsonl")] == []


@pytest.fixture
def failing() -> None:
    """For a test in which the hook is meant to fail."""
