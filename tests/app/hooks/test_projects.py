"""A project's rules and captures, where the agent and the command are not in one checkout."""

from dataclasses import replace
from threading import Thread

import pytest

from rulewheel_app.config.settings import load_settings
from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.services.spool.publish_rules import keep_rules
from tests.app.hooks.agents import Agent, bundle, command_rule, stored
from tests.support.repository import Repository
from tests.support.samples import preference


@pytest.fixture
def elsewhere(cli, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    return cli.within(tmp_path / "elsewhere")


def test_a_named_project_is_the_same_from_any_folder(agent, cli, elsewhere):
    agent, elsewhere = replace(agent, cli=cli.using(project="p")), elsewhere.using(project="p")

    elsewhere.learn([preference("npm", "pnpm")])
    assert agent.runs("npm test").input == {"command": "pnpm test"}
    agent.hears("use rg instead of grep")

    assert "rg" in elsewhere.only("proposals")["statement"]


def test_an_approval_reaches_every_repository_of_the_project_at_once(agent, elsewhere):
    Repository(elsewhere.folder)
    for each in (agent, Agent(elsewhere)):
        each.follows()

    rule_id = elsewhere.learn([preference("npm", "pnpm")])
    assert agent.runs("npm test").input
    elsewhere.ok("rules", "retire", rule_id, "--reason", "We went back.")

    assert agent.runs("npm test") == {}


def test_a_project_that_the_settings_file_names_holds_in_the_hook(agent, cli, elsewhere):
    cli.write({"rulewheel.yaml": "project: p\n"})
    elsewhere.using(project="p").learn([preference("npm", "pnpm")])

    cli.ok("rules", "list")

    assert agent.runs("npm test").input


def test_a_spool_that_is_meant_for_a_team_server_stays_out_of_this_journal(agent, cli, elsewhere):
    cli.write({"rulewheel.yaml": "server_url: http://127.0.0.1:9\n"})
    replace(agent, cli=cli.using(project="p")).hears("use rg instead of grep")

    assert elsewhere.using(project="p").items("corrections") == []


def test_a_slow_drain_does_not_put_older_rules_over_an_approval(agent, cli):
    agent = replace(agent, cli=cli.using(project="shop"))
    settings = load_settings(cli.folder, {"home": cli.home})

    class Approved:
        def bundle(self):
            return Bundle.model_validate_json(bundle(command_rule()))

    approval = Thread(target=keep_rules, args=(str(cli.home), "shop", Approved(), settings))

    class Slow:
        def bundle(self):
            approval.start()
            approval.join(0.3)
            return Bundle.model_validate_json(bundle())

    keep_rules(str(cli.home), "shop", Slow(), settings)
    approval.join()

    assert agent.runs("npm test").input


def test_forgetting_a_project_removes_the_copy_of_its_rules(agent, cli):
    named = cli.using(project="p")
    named.learn([preference("zebra", "giraffe") | {"id": "first"}])
    replace(agent, cli=named).send("SessionStart")

    named.ok("forget", "--all", "--yes")

    assert b"giraffe" not in stored(cli)
