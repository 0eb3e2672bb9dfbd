import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, day, utcnows

WHY = ("--reason", "The team agreed.")


@pytest.fixture
def rule(cli: Cli) -> str:
    cli.write({"app/new.py": MISTAKE})
    return cli.learn(utcnows())


def exit_code(cli: Cli) -> int:
    return cli.run("check", "app").code


def test_a_rule_blocks_only_out_of_shadow_and_above_low_severity(cli: Cli, rule: str) -> None:
    cli.ok("rules", "edit", rule, "--severity", "CRITICAL", *WHY)
    assert exit_code(cli) == 0
    assert "stable: it blocks" in cli.ok("rules", "promote", rule, *WHY).stdout
    assert exit_code(cli) == 1
    cli.ok("rules", "edit", rule, "--severity", "LOW", *WHY)
    assert (exit_code(cli), cli.only("rules")["maturity_level"]) == (0, "stable")
    cli.ok("rules", "edit", rule, "--severity", "MEDIUM", *WHY)
    assert exit_code(cli) == 1
    cli.ok("rules", "demote", rule, *WHY)
    assert exit_code(cli) == 0


def test_another_check_sends_a_rule_back_to_shadow(cli: Cli, rule: str) -> None:
    cli.ok("rules", "promote", rule, "--to", "proven", *WHY)
    edited = cli.change("edit", rule, "--pattern", "$A.utcnow()", *WHY, "--json").json
    assert (edited["maturity_level"], edited["revision"]) == ("experimental", 2)


@pytest.mark.in_a_cluster_too
def test_a_retired_rule_flags_nothing_until_it_is_restored_in_shadow(cli: Cli, rule: str) -> None:
    cli.ok("rules", "promote", rule, *WHY)
    cli.ok("rules", "retire", rule, *WHY)
    assert cli.findings("app") == cli.items("rules") == []
    assert cli.items("rules", "--retired")[0]["retired_at"]
    refused = cli.run("rules", "promote", rule, *WHY)
    assert (refused.code, "the rule is retired" in refused.stderr) == (1, True)
    cli.ok("rules", "restore", rule, *WHY)
    assert [finding["shadow"] for finding in cli.findings("app")] == [True]


@pytest.mark.in_a_cluster_too
def test_the_audit_log_says_who_decided_what_and_why_and_survives_a_rebuild(
    cli: Cli, rule: str
) -> None:
    cli.using(actor="lead").ok("rules", "promote", rule, "--to", "proven", *WHY)
    assert cli.run("rules", "promote", rule, "--to", "stable", *WHY).code == 1
    log = cli.ok("audit", "--rule", rule[:8], "--json").json
    assert [(e["actor"], e["action"], e["reason"], bool(e["refusal"])) for e in log["items"]] == [
        ("maintainer", "rule.promote", WHY[1], True),
        ("lead", "rule.promote", WHY[1], False),
        ("maintainer", "proposal.approve", None, False),
    ]
    cli.ok("rebuild")
    assert cli.ok("audit", "--rule", rule, "--json").json == log
    assert cli.ok("audit", "--actor", "lead").stdout.count("\n") == 2


@pytest.mark.embedded_only
@pytest.mark.parametrize("reason", [(), ("--reason", " ")])
def test_a_change_without_a_reason_is_a_wrong_call(
    cli: Cli, rule: str, reason: tuple[str, ...]
) -> None:
    result = cli.run("rules", "retire", rule, *reason)
    assert (result.code, "reason" in result.stderr, len(cli.items("rules"))) == (2, True, 1)


@pytest.mark.embedded_only
def test_showing_a_rule_says_what_it_needs_by_the_settings(cli: Cli, rule: str) -> None:
    needs = "20 more judgements by a person from 5 more conversations on 5 more days, and 30 more"
    assert needs in cli.ok("rules", "show", rule).stdout
    lenient = cli.using(min_judgements=1, stable_days=0)
    assert "1 more judgement by a person from 1" in lenient.ok("rules", "show", rule).stdout
    cli.ok("check", "app")
    cli.ok("findings", "judge", cli.only("findings")["id"], "true")
    assert "is now stable: 1 of 1" in lenient.ok("rules", "graduate").stdout
    assert "proven_rate" in cli.using(proven_rate=0.5).run("rules", "list").stderr


@pytest.mark.embedded_only
def test_a_fresh_clone_lists_and_enforces_a_rule_that_was_promoted_elsewhere(
    cli: Cli, other: Cli, repository: Repository, rule: str
) -> None:
    cli.ok("rules", "promote", rule, *WHY)
    clone = other.within(cli.folder)
    assert (clone.only("rules")["maturity_level"], exit_code(clone)) == ("stable", 1)


@pytest.mark.embedded_only
def test_writing_a_rule_that_was_dismissed_says_so(cli: Cli) -> None:
    cli.ok("proposals", "dismiss", cli.ok("rules", "add", "Be brief.", "--json").json["id"])
    again = cli.run("rules", "add", "Be brief.")
    assert (again.code, "maintainer dismissed this very rule" in again.stderr) == (1, True)


@pytest.mark.embedded_only
def test_a_retirement_cannot_be_edited_and_a_restored_rule_is_not_idle(cli: Cli) -> None:
    rule = cli.using(at=day(10)).learn(utcnows())

    def proposed(on_day: int) -> list[str]:
        step = cli.using(at=day(on_day)).ok("meta", "run", "--json").json
        return [proposal["id"] for proposal in step["proposals"]]

    (retirement,) = proposed(110)
    assert cli.run("proposals", "edit", retirement, "--severity", "LOW").code == 1
    cli.using(at=day(111)).approve(retirement)
    cli.using(at=day(112)).ok("rules", "restore", rule, *WHY)
    assert (len(proposed(113)), len(proposed(203))) == (0, 1)
