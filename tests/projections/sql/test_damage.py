"""A journal that something else has changed, where there is no Kafka to mend it from."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.support.cli import Cli
from tests.support.samples import utcnows

CHANGE = "UPDATE journal SET body = replace(body, 'utcnow', 'today') WHERE body LIKE '%.approved%'"


def damaged(folder: Path, sql: str) -> tuple[Cli, str]:
    cli = Cli(folder / "home", folder / "work")
    cli.learn(utcnows())
    digest = cli.digest()
    with closing(sqlite3.connect(cli.home / DATABASE_FILE)) as database, database:
        assert database.execute(sql).rowcount
    return cli, digest


@pytest.mark.parametrize(
    "sql",
    [
        CHANGE,
        "UPDATE journal SET body = '{' WHERE event_id = 'utcnow-1'",
        "DELETE FROM journal WHERE event_id = 'utcnow-1'",
        "DELETE FROM journal WHERE body LIKE '%proposal.approved%'",
    ],
)
def test_the_damage_is_named_and_never_reaches_the_state(tmp_path: Path, sql: str) -> None:
    cli, digest = damaged(tmp_path, sql)

    (named,) = cli.run("reconcile", "--check", "--json").json["items"]

    assert named["store"] == "journal"
    for command in ("reconcile", "rebuild"):
        refused = cli.run(command)
        assert (refused.code, named["id"] in refused.stderr) == (1, True)
    assert cli.digest() == digest


def test_a_changed_event_is_not_exported_until_a_person_accepts_it(tmp_path: Path) -> None:
    cli, _ = damaged(tmp_path, CHANGE)
    assert "is damaged" in cli.run("export").stderr

    cli.ok("reconcile", "--accept-journal")

    assert "today" in cli.only("rules")["statement"]
    assert "today" in cli.ok("export").stdout
