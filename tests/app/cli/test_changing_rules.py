"""A change of a rule is previewed, can be undone, and never overwrites another person's."""

import pytest

from tests.app.cli.test_conduct_rules import proposed
from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, day, utcnows

WHY = ("--reason", "The team agreed.")


def test_a_dropped_check_is_previewed_and_either_version_can_be_restored(cli: Cli) -> None:
    rule = cli.learn(utcnows())
    cli.ok("rules", "promote", rule, *WHY)
    first = cli.only("rules")
    held = cli.run("rules", "edit", rule, "--guidance", *WHY)
    assert (held.code, cli.only("rules")) == (1, first)
    for words in ("catches 0 of 3", "it caught 3 of 3", "is stable, and becomes experimental"):
        assert words in held.stdout
    digest = held.stderr.split("--approve ")[1].split("`")[0]
    other = cli.run("rules", "edit", rule, "--scope", "lib/**", *WHY, "--approve", digest)
    assert (other.code, "catches 0 of 3" in other.stdout, cli.only("rules")) == (1, True, first)

    cli.ok("rules", "edit", rule, "--guidance", *WHY, "--approve", digest)
    history = cli.ok("rules", "history", rule).stdout
    assert ("+ kind: guidance" in history, "- kind: code" in history) == (True, True)
    for version, kind in (("1", "code"), ("2", "guidance"), ("3", "code")):
        cli.change("restore", rule, "--to", version, *WHY)
        assert cli.only("rules")["check"]["kind"] == kind
    assert cli.only("rules")["check"] == first["check"]
    assert "no version 9" in cli.run("rules", "restore", rule, "--to", "9", *WHY).stderr


@pytest.mark.embedded_only
def test_what_a_demotion_or_an_exclusion_costs_is_said_first(cli: Cli) -> None:
    rule = cli.using(at=day(5)).learn(utcnows())
    cli.write({"app/new.py": MISTAKE})
    cli.using(at=day(6)).ok("check", "app")
    later = cli.using(at=day(7))
    later.ok("findings", "judge", later.only("findings")["id"], "true")
    later.ok("rules", "promote", rule, "--to", "proven", *WHY)
    later = cli.using(at=day(8))
    excluding = later.run("rules", "edit", rule, "--scope", "!app/new.py", *WHY)
    demoting = later.run("rules", "demote", rule, *WHY)
    for held in (excluding, demoting):
        assert (held.code, "no longer counts: 1 true finding" in held.stdout) == (1, True)
    assert "keeps 0 true and 0 false, where it flagged 1 true" in excluding.stdout
    assert later.only("rules")["maturity_level"] == "proven"
    assert "is stable" in later.change("demote", rule, *WHY).stdout
    assert "no record yet to lose" in later.ok("rules", "demote", rule, *WHY).stdout
    assert later.only("rules")["maturity_level"] == "experimental"


@pytest.mark.embedded_only
def test_a_changed_check_on_conduct_is_explained_and_replayed(cli: Cli) -> None:
    rule = cli.approve(proposed(cli)["id"])
    check = "{kind: forbid, action: {run: git push}, stops: [git push], allows: [git pull]}"
    held = cli.run("rules", "edit", rule, "--check", check, *WHY)
    assert (held.code, "may not run `git push`" in held.stdout) == (1, True)
    assert "Replay: " in held.stdout


@pytest.mark.embedded_only
def test_the_second_person_is_shown_the_first_ones_change(cli: Cli) -> None:
    ana, ben = cli.using(actor="ana"), cli.using(actor="ben")
    cli.ingest(utcnows())
    proposal = cli.only("proposals")["id"]
    ben.ok("proposals", "show", proposal)
    for number, verb in enumerate((("dismiss",), ("edit", "--statement", "Ben's."))):
        ana.ok("proposals", "edit", proposal, "--statement", f"Ana's {number}.")
        refused = ben.run("proposals", verb[0], proposal, *verb[1:])
        assert (refused.code, f"Ana's {number}." in refused.stdout) == (1, True)
        assert "ana last edited its statement" in refused.stderr
    ben.ok("proposals", "edit", proposal, "--statement", "Ben's.")

    rule = ben.approve(proposal)
    verbs = (("edit", "--statement", "Ben's again."), ("promote",), ("retire",))
    for number, verb in enumerate(verbs):
        ana.ok("rules", "history", rule)
        ana.ok("rules", "edit", rule, "--statement", f"Ana's {number}.", *WHY)
        ben.ok("rules", "list")
        refused = ben.run("rules", verb[0], rule, *verb[1:], *WHY)
        assert (refused.code, f"+ Ana's {number}." in refused.stdout) == (1, True)
        assert cli.ok("audit", "--json").json["items"][0]["refusal"]
        ben.ok("rules", verb[0], rule, *verb[1:], *WHY)
    assert "ben: retired it" in ana.run("rules", "demote", rule, *WHY).stdout


@pytest.mark.embedded_only
def test_a_late_approval_enforces_nothing_that_its_person_has_not_seen(cli: Cli) -> None:
    ana, ben = cli.using(actor="ana"), cli.using(actor="ben")
    cli.ingest(utcnows())
    proposal = cli.only("proposals")["id"]
    ben.ok("proposals", "show", proposal)
    ana.ok("proposals", "edit", proposal, "--severity", "HIGH")
    rule = ana.approve(proposal)
    late = [ben.run("proposals", "approve", proposal, "--enforce")]
    ben.ok("proposals", "show", proposal)
    ana.change("edit", rule, "--pattern", "$A.utcnow()", *WHY)
    late.append(ben.run("proposals", "approve", proposal, "--enforce"))
    assert [(one.code, "not what you saw" in one.stderr) for one in late] == [(1, True)] * 2
    assert cli.only("rules")["maturity_level"] == "experimental"


@pytest.mark.embedded_only
def test_one_level_up_is_counted_from_the_level_that_the_person_saw(
    cli: Cli, other: Cli, repository: Repository
) -> None:
    rule, clone = cli.learn(utcnows()), other.within(cli.folder)
    clone.ok("rules", "show", rule)
    cli.ok("rules", "promote", rule, *WHY)
    refused = clone.run("rules", "promote", rule, *WHY)
    assert (refused.code, "+ stable" in refused.stdout) == (1, True)
    assert "is proven" in clone.ok("rules", "promote", rule, *WHY).stdout


@pytest.mark.embedded_only
def test_a_hand_written_rule_starts_when_it_is_seen_and_its_retirement_is_named(
    cli: Cli, other: Cli, repository: Repository
) -> None:
    retired = cli.learn(utcnows())
    cli.write({".rulewheel/rules/brief.yaml": "statement: Be brief.\n"})
    clone = other.within(cli.folder)
    for moment in (100, 101):
        shown = clone.using(at=day(moment)).ok("rules", "show", "brief", "--json").json
        assert shown["report"]["trial_since"][:10] == shown["approved_at"][:10] == day(100)[:10]
    cli.ok("rules", "retire", retired, *WHY)
    (cli.folder / ".rulewheel/rules/brief.yaml").unlink()
    log = clone.ok("audit", "--json").json["items"][:2]
    assert {one["rule_id"]: one["detail"] for one in log} == {
        retired: "retired",
        "brief": "its file is not on this branch",
    }


@pytest.mark.embedded_only
def test_the_list_and_the_hook_agree_that_a_hand_written_rule_gives_way(
    cli: Cli, repository: Repository
) -> None:
    cli.approve(proposed(cli, {"kind": "command", "command": "npm", "rewrite": "pnpm"})["id"])
    bun = "statement: Use bun.\ncheck: {kind: command, command: npm, rewrite: bun}\n"
    cli.write({".rulewheel/rules/bun.yaml": bun})
    assert [one["id"] for one in cli.items("rules") if one["conflict"]] == ["bun"]
    assert Agent(cli).runs("npm install").input["command"] == "pnpm install"
