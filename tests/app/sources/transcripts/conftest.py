import pytest

from tests.support.cli import Cli


@pytest.fixture
def home(tmp_path):
    """The user's own, where the agents keep their transcripts."""
    return tmp_path / "user"


@pytest.fixture
def cli(tmp_path, home):
    return Cli(tmp_path / "state", tmp_path / "my_shop", {"HOME": str(home)})
