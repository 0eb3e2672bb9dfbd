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


def test_a_change_to_it_is_refused_with_the_way_to_make_it(clone):
    result = clone.run("rules", "retire", "no-utc", "--reason", "It is wrong.")

    assert (result.code, "import journal" in result.stderr) == (1, True)


@pytest.mark.parametrize("command", ["report", "recurrence", "rules search utcnow"])
def test_what_reads_only_the_journal_says_that_it_left_the_rule_out(clone, command):
    said = clone.ok(*command.split()).stderr

    assert "1 rule known here only from the bundle" in said
    assert "no rules yet" not in said
