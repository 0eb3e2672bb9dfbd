import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.app.http.api import in_thread
from tests.support.cli import Cli
from tests.support.samples import preference, utcnows


@pytest.fixture
def shared(tmp_path: Path):
    """A home that was there already, and that every account can enter."""
    before = os.umask(0o022)
    (tmp_path / "home").mkdir(0o755)
    yield Cli(tmp_path / "home", tmp_path / "work")
    os.umask(before)


def open_to_others(home: Path) -> list[str]:
    return sorted(path.name for path in home.rglob("*") if path.stat().st_mode & 0o077)


def test_all_that_is_made_in_the_home_is_private(shared: Cli) -> None:
    with in_thread(shared.home) as api:
        api.proposal()
        assert (shared.home / f"{DATABASE_FILE}-wal").exists()
        assert open_to_others(shared.home) == []
    shared.ingest([preference()])
    shared.ok("learn", "compile", "--output", "thesaurus.json")
    assert open_to_others(shared.home) == []


def test_its_files_that_were_open_are_closed_and_others_are_left_alone(shared: Cli) -> None:
    shared.ingest([*utcnows(), preference()])
    shared.ok("learn", "compile", "--output", "thesaurus.json")
    (shared.home / "notes.txt").touch()
    with closing(sqlite3.connect(shared.home / DATABASE_FILE)) as reader:
        reader.execute("SELECT count(*) FROM journal")
        for path in shared.home.rglob("*"):
            path.chmod(0o755)

        shared.items("proposals")

        assert open_to_others(shared.home) == ["notes.txt"]
    assert shared.home.stat().st_mode & 0o777 == 0o755
