"""A teammate's clone has the rules in its bundle, and none in its journal."""

import pytest

from tests.app.hooks.agents import Agent, utcnow_rule
from tests.support.cli import Cli
from tests.support.repository import Repository

pytestmark = pytest.mark.embedded_only


@pytest.fixture
def clone(tmp_path):
    cli = Cli(tmp_path / "home", tmp_path / "shop")
    Repository(cli.folder)
    Agent(cli).follows(utcnow_rule())
    return cli


def test_a_listed_rule_can_be_shown(clone):
    assert "datetime.utcnow()" in clone.ok("rules", "show", "no-utc").stdout
    assert clone.ok("rules", "show", "no-utc", "--json").json["id"] == "no-utcnow"
    assert "has no rule other" in clone.run("rules", "show", "other").stderr


def test_it_can_be_retired(clone):
    clone.ok("rules", "retire", "no-utc", "--reason", "It is wrong.")

    assert (clone.items("rules"), clone.bundle()["retired"]) == ([], {"no-utcnow": 1})


@pytest.mark.parametrize("command", ["report", "recurrence", "rules search utcnow"])
def test_what_reads_the_journal_has_the_rule(clone, command):
    assert clone.ok(*command.split(), "--json").json["items"]
