"""Corrections that hold a marker, and ways to look for it."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.cli import Cli
from tests.support.samples import Row, change, preference, utcnows

MARKER = "zanzibarquux"
MARKED_CODE = f"from datetime import datetime\n\n{MARKER}.seen = datetime.utcnow()\n"


def marked_utcnow() -> Row:
    """The first and the shortest of its lesson, so that it is a rule's example."""
    wrong, right = f"{MARKER}.seen = datetime.utcnow()", f"{MARKER}.seen = datetime.now(UTC)"
    return change("utcnow", 0, wrong, right, id="marked", author=f"{MARKER}@example.com")


def marked_lesson(others: int = 2) -> list[Row]:
    return [marked_utcnow(), *utcnows(others, first=1)]


def marked_preference() -> Row:
    return preference("pip", MARKER) | {"id": "marked-tool"}


def fire(cli: Cli, **payload: object) -> None:
    """Claude Code's hook."""
    given = json.dumps({"session_id": "one", "cwd": str(cli.folder)} | payload).encode()
    hook = Path(sys.executable).with_name("rulewheel-hook")
    subprocess.run([hook, "claude"], input=given, cwd=cli.folder, env=cli.environment, check=True)


def holders(*folders: Path) -> list[str]:
    """The files whose raw bytes hold the marker. An index may store it without its first letter."""
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return sorted(file.name for file in files if MARKER[1:].encode() in file.read_bytes().lower())


def assert_sound(cli: Cli) -> None:
    digest = cli.digest()
    cli.ok("reconcile", "--check")
    cli.ok("rebuild")
    assert cli.digest() == digest
    assert cli.items("dead-letters") == []
