import pytest

from tests.support.cli import Cli


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "home", tmp_path / "work", {"HOME": str(tmp_path / "user")})


@pytest.fixture
def other(tmp_path):
    return Cli(tmp_path / "other-home", tmp_path / "other-work", {"HOME": str(tmp_path / "user")})
