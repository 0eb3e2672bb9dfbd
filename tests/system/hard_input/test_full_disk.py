"""A limit on the size of files stands in for a full disk."""

import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from tests.support.cli import Cli
from tests.support.samples import MISTAKE, lines, remark, utcnows

LONG = f"x = {'a' * 6000}\n" * 60


@contextmanager
def room_for(size: int) -> Iterator[None]:
    """Python ignores the signal, so a write past the limit fails as one to a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        with patch.object(sys, "dont_write_bytecode", True):  # Python would keep half a .pyc
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_rows_that_found_no_room_come_in_once_there_is_some(cli: Cli) -> None:
    cli.ingest([remark(0)])
    rows = [remark(number, "Be brief. " * 1000) for number in range(1, 11)]
    with room_for(64 * 1024):
        result = cli.run("ingest", "-", stdin=lines(rows))
    assert result.code == 1
    assert "may be full" in result.stderr

    cli.ingest(rows)
    assert cli.ok("corrections", "list", "--json").json["total"] == 11
    assert cli.items("dead-letters") == []


def test_a_fix_that_finds_no_room_leaves_the_file_whole(cli: Cli) -> None:
    cli.learn(utcnows())
    cli.write({"app/a.py": MISTAKE + LONG})
    with room_for(len(LONG)):
        assert (
            "not fixed: cannot write it"
            in cli.run("check", "--fix", "--unsafe-fixes", "app").stdout
        )
    assert [file.read_text() for file in (cli.folder / "app").iterdir()] == [MISTAKE + LONG]


def test_an_approval_outlives_a_sync_that_finds_no_room(cli: Cli) -> None:
    cli.write({"AGENTS.md": LONG * 4})
    cli.ingest(utcnows())
    proposal = cli.only("proposals")["id"]
    cli.ok("proposals", "show", proposal)
    with room_for(len(LONG * 4)):
        result = cli.run("proposals", "approve", proposal)
    assert result.code == 1
    assert "the change is recorded" in result.stderr
    assert (cli.folder / "AGENTS.md").read_text() == LONG * 4

    cli.ok("sync")
    assert "utcnow" in (cli.folder / "AGENTS.md").read_text().removeprefix(LONG * 4)
