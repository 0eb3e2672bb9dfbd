"""A file that was first read by a release that redacted other things."""

import re
from pathlib import Path

import pytest

from rulewheel.events import admission
from tests.support.cli import Cli

TEXTS = [
    "export DB_PASSWORD=ab12cd/Xk9mP2 and TOKEN=ab12cd",
    "export DB_PASSWORD=swordfish and TOKEN=ab12cd",
    "export DB_PASSWORD=ab12cd and TOKEN=ab12cd",
    "redis-cli -a swordfish",
    "name it ab12cd",
]


@pytest.fixture
def cli(tmp_path: Path) -> Cli:
    return Cli(tmp_path / "home", tmp_path / "work")


def test_it_adds_nothing(cli: Cli, monkeypatch: pytest.MonkeyPatch) -> None:
    rows = [{"text": text} for text in TEXTS * 2]
    rows += [{"text": text, "id": f"c{number}"} for number, text in enumerate(TEXTS)]
    with monkeypatch.context() as earlier:
        earlier.setattr(admission, "redact", lambda text, *_: re.sub("ab12cd", "REDACTED", text))
        cli.ingest(rows)

    assert cli.ingest(rows, "--json").json["added"] == 0
    assert len(cli.items("corrections")) == len(rows)


def test_a_row_that_says_more_than_a_redacted_one_is_new(cli: Cli) -> None:
    start = "export DB_PASSWORD="
    cli.ingest([{"text": f"{start}swordfish"}])
    others = [{"text": f"{start}$FROM_VAULT"}, {"text": f"{start}swordfish is wrong"}]
    assert cli.ingest(others, "--json").json["added"] == 2
