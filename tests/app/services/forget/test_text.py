"""`--containing` reaches every record, and not only corrections."""

import json

import pytest

from tests.app.hooks.agents import Agent
from tests.app.services.forget.marked import MARKED_CODE, MARKER, assert_sound, fire, holders
from tests.library.meta.steps import fail_tool
from tests.support.repository import Repository
from tests.support.samples import lines, preference, remark, utcnows

NAME = f"{MARKER.capitalize()} Corp"


@pytest.mark.parametrize("in_a_correction", [True, False])
def test_the_text_is_in_no_stored_record_afterwards(cli, in_a_correction):
    Repository(cli.folder)
    cli = cli.using(background_drain="off")
    kept = cli.learn(utcnows()), cli.learn([preference("npm", "pnpm")])
    agent = Agent(cli)
    agent.runs(f"npm install --tag '{NAME}'")
    agent.writes("app/new.py", f"{MARKED_CODE.replace(MARKER, 'x')}# for {NAME.upper()}\n")
    fire(cli, hook_event_name="Stop", last_assistant_message=f"Sent to {NAME}.")
    fail_tool(cli, 1, f"deploy {MARKER}\\ corp")
    cli.ok("rules", "edit", kept[0], "--rationale", f"{NAME} asked.", "--reason", f"For {NAME}.")
    erased = cli.approve(cli.ok("rules", "add", f"Bill {NAME} monthly.", "--json").json["id"])
    cli.ok("rules", "add", f"Greet {NAME} first.")
    cli.run("ingest", "-", stdin=lines([{"path": "a.py", "before": NAME}]))
    cli.ingest([remark(0, f"Never mention {NAME}.")] * in_a_correction)
    findings = len(cli.items("findings"))

    loss = cli.ok("forget", "--containing", NAME.lower(), "--yes", "--json").json

    assert (holders(cli.home), holders(cli.folder)) == ([], ["new.py"])
    assert (loss["corrections"], loss["erased_rule_ids"]) == (in_a_correction, [erased])
    assert {rule["id"] for rule in cli.items("rules")} == set(kept)
    assert (len(cli.items("findings")), cli.items("proposals")) == (findings, []) != (0, [])
    assert cli.run("forget", "--containing", NAME, "--yes").code == 1
    assert_sound(cli)


def test_a_text_that_ids_and_labels_hold_too_breaks_nothing(cli, other):
    rule = cli.learn(utcnows())
    cli.run("ingest", "-", stdin=json.dumps({"path": "a.py", "before": "Zo\u00eb"}))
    cli.ok("rules", "promote", rule, "--reason", f"It is stable, says {rule[:4]}.")

    for text in ("stable", rule[:4], "zoë"):
        cli.ok("forget", "--containing", text, "--yes")

    assert (cli.only("rules")["id"], cli.only("rules")["maturity_level"]) == (rule, "stable")
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    assert other.digest() == cli.digest()
    assert_sound(cli)
