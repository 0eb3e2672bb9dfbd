"""A rule on conduct, from `rules add` through the hook to its report."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.cluster import eventually

FORCE = "git push --force"
NO_FORCE = {"kind": "forbid", "action": {"run": FORCE}, "stops": [FORCE], "allows": ["git push"]}
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def proposed(cli: Cli, check: dict = NO_FORCE, statement: str = "Keep the history.") -> dict:
    return cli.ok("rules", "add", statement, "--check", json.dumps(check), "--json").json


def enforced(cli: Cli, check: dict = NO_FORCE) -> str:
    id_ = proposed(cli, check)["id"]
    return cli.ok("proposals", "approve", id_, "--enforce", "--json").json["rule_id"]


def record(cli: Cli, rule: str) -> dict:
    cli.ok("drain")
    return cli.ok("rules", "show", rule, "--json").json["report"]


def later(cli: Cli, **span: int) -> Cli:
    return cli.using(at=(datetime.now(UTC) + timedelta(**span)).isoformat())


@pytest.fixture
def agent(cli: Cli, repository) -> Agent:
    agent = Agent(cli)
    agent.hears("Ship it.")
    return agent


@pytest.mark.in_a_cluster_too
def test_an_enforced_rule_stops_the_agent_and_shows_everywhere(cli, agent):
    rule = enforced(cli)
    assert agent.runs("git push -f").decision == "deny"
    agent.stops()
    agent.hears("Thanks. Now update the readme.")
    report = record(cli, rule)
    assert (report["kind"], report["maturity_level"]) == ("forbid", "stable")
    assert (report["evaluations"], report["true_findings"]) == (1, 1)
    assert cli.only("findings")["snippet"] == "git push -f"
    assert "(command) " in cli.ok("findings", "list").stdout
    entry = cli.ok("audit", "--json").json["items"][0]
    assert (entry["action"], entry["detail"]) == ("proposal.approve", "enforce")
    assert eventually(lambda: rule[:8] in cli.ok("rules", "search", "force").stdout)
    assert "Keep the history." in cli.ok("graph", "lineage", rule).stdout
    before = cli.digest()
    cli.ok("rebuild")
    assert cli.digest() == before


def test_a_pause_lasts_one_turn_and_counts_against_the_finding(cli, agent):
    rule = enforced(cli)
    assert agent.runs(FORCE).decision == "deny"
    agent.stops()
    cli.ok("rules", "pause", rule[:8], "--reason", "It is my own branch.")
    assert "stable (paused)" in cli.ok("rules", "list").stdout
    assert "paused here for the next turn" in cli.ok("rules", "show", rule).stdout
    agent.hears("Go on.")
    assert [agent.runs(FORCE).decision for _ in "12"] == ["", ""]
    agent.stops()
    report = record(cli, rule)
    assert [report[name] for name in ("overrides", "false_findings", "true_findings")] == [1, 1, 0]
    finding = cli.only("findings")
    assert (finding["snippet"], finding["reason"]) == (FORCE, "It is my own branch.")
    assert "was overridden 1 time" in cli.ok("report").stdout
    assert cli.only("rules")["paused_until"] is None
    agent.hears("Next.")
    assert agent.runs(FORCE).decision == "deny"


@pytest.mark.embedded_only
def test_a_timed_pause_ends_by_itself_or_when_the_person_ends_it(cli, agent):
    rule = enforced(cli)
    for duration in ("1h", "2 hours"):
        cli.ok("rules", "pause", rule, "--for", duration)
    assert record(cli, rule)["overrides"] == 1
    assert Agent(later(cli, minutes=90)).runs(FORCE).decision == ""
    assert Agent(later(cli, hours=3)).runs(FORCE).decision == "deny"
    assert "holds again" in cli.ok("rules", "resume", rule).stdout
    assert agent.runs(FORCE).decision == "deny"
    assert "was not paused" in cli.ok("rules", "resume", rule).stdout
    for duration in ("soon", "0m", "31d"):
        assert cli.run("rules", "pause", rule, "--for", duration).code == 2


@pytest.mark.embedded_only
def test_an_agent_cannot_pause_a_rule(cli, agent):
    rule = enforced(cli)
    assert agent.runs(f"rulewheel rules pause {rule}").decision == "ask"
    refused = replace(cli, variables={"CLAUDECODE": "1"}).run("rules", "pause", rule)
    assert (refused.code, "only a person" in refused.stderr) == (1, True)
    assert (agent.runs(FORCE).decision, record(cli, rule)["overrides"]) == ("deny", 0)


@pytest.mark.embedded_only
def test_a_teammate_pauses_a_rule_that_only_the_bundle_knows(cli, agent, tmp_path):
    rule = enforced(cli)
    teammate = replace(cli, home=tmp_path / "teammate")
    assert Agent(teammate).runs(FORCE).decision == "deny"
    teammate.ok("rules", "pause", rule, "--for", "1d")
    assert teammate.ok("rules", "show", rule, "--json").json["paused_until"]
    assert (Agent(teammate).runs(FORCE).decision, agent.runs(FORCE).decision) == ("", "deny")


@pytest.mark.embedded_only
def test_it_graduates_on_what_people_keep_and_is_demoted_by_their_overrides(cli, agent):
    cli = cli.using(min_judgements=2, stable_days=1)
    needs = {"kind": "require", "before": {"run": "git push"}, "needs": {"run": "pytest"}}
    episodes = {"stops": ["git push"], "allows": [["pytest", "git push"]]}
    rule = cli.approve(proposed(cli, needs | episodes)["id"])
    for day in (1, 2):
        told = Agent(later(cli, days=day))
        told.hears("Ship it.")
        assert "Run `pytest`" in told.runs("git push").context
        told.runs("pytest")
        told.stops()
        told.hears("Thanks. Now update the readme.")
    later(cli, days=3).ok("rules", "graduate")
    assert cli.only("rules")["maturity_level"] == "stable"
    stopped = Agent(later(cli, days=4))
    stopped.hears("Ship it.")
    assert stopped.runs("git push").decision == "deny"
    stopped.stops()
    stopped.hears("Do it anyway.")
    later(cli, days=7).ok("rules", "graduate")
    report = record(later(cli, days=7), rule)
    assert (report["maturity_level"], report["overrides"]) == ("experimental", 1)


@pytest.mark.embedded_only
def test_false_findings_in_one_folder_narrow_a_rule_that_forbids_writes(cli, agent):
    episodes = {"stops": [{"write": "a.sql"}], "allows": [{"write": "a.py"}]}
    rule = enforced(cli, {"kind": "forbid", "action": {"write": "*.sql"}} | episodes)
    for path in ("db/a.sql", "tests/a.sql", "tests/b.sql", "tests/c.sql"):
        assert agent.writes(path, "").decision == "deny"
    for finding in cli.items("findings"):
        cli.ok("findings", "judge", finding["id"], str(finding["path"][:2] == "db").lower())
    assert cli.approve(cli.only("proposals")["id"]) == rule
    assert [agent.writes(f"{top}/d.sql", "").decision for top in ("db", "tests")] == ["deny", ""]


@pytest.mark.embedded_only
def test_saying_it_again_is_a_recurrence_that_leaves_the_check_alone(cli):
    cli.ok("correct", words := "Never force push to this repository.")
    id_ = cli.only("proposals")["id"]
    cli.ok("proposals", "edit", id_, "--check", json.dumps(NO_FORCE))
    rule = cli.approve(id_)
    for day in (1, 2, 3):
        later(cli, days=day).ok("correct", words)
    assert len(record(later(cli, days=4), rule)["recurrences"]) == 3
    proposal = cli.only("proposals")
    assert (proposal["rule_id"], proposal["check"]) == (rule, cli.only("rules")["check"])


@pytest.mark.embedded_only
def test_a_rule_that_is_always_overridden_is_offered_for_retirement(cli, agent):
    cli, rule = cli.using(min_judgements=3), enforced(cli)
    for _ in range(3):
        cli.ok("rules", "pause", rule)
        cli.ok("rules", "resume", rule)
    cli.ok("rules", "graduate")
    assert cli.only("proposals")["analysis_type"] == "retire_rule"


@pytest.mark.embedded_only
def test_it_enters_the_bundle_and_the_instruction_files_without_a_secret(cli, repository):
    stops = [f"{FORCE} https://{TOKEN}@example.com/shop.git"]
    preview = proposed(cli, NO_FORCE | {"stops": stops})
    shown = cli.ok("proposals", "show", preview["id"]).stdout
    assert "An agent may not run `git push --force`." in shown
    assert "Stops: `git push --force https://REDACTED@example.com/shop.git`" in shown
    cli.approve(preview["id"])
    assert (cli.bundle()["format"], TOKEN in str(cli.bundle())) == (2, False)
    for name in ("AGENTS.md", "CLAUDE.md"):
        assert "Keep the history." in (cli.folder / name).read_text()
    cli.ok("sync", "--check")
    cli.write({".rulewheel/rules.json": json.dumps(cli.bundle()).replace("REDACTED", TOKEN)})
    repository.commit({})
    assert "secret" in cli.run("doctor").stdout


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stops": ["git pull"]}, 'allows an episode that it must stop: "git pull"'),
        ({"allows": []}, "needs at least one episode"),
        ({"action": {"run": f"login {TOKEN}"}}, "looks like a secret"),
        (
            {"action": {"write": "*", "adds": "ghp_"}, "stops": [{"write": "a", "content": TOKEN}]},
            "was taken out",
        ),
    ],
)
def test_a_check_that_fails_its_episodes_or_spells_a_secret_is_refused(cli, changes, cause):
    refused = cli.run("rules", "add", "No.", "--check", json.dumps(NO_FORCE | changes))
    assert (refused.code, cause in refused.stderr, TOKEN in refused.stderr) == (1, True, False)
    assert cli.items("proposals") == []


def test_a_rewrite_to_a_forbidden_command_is_a_conflict_in_the_preview_and_the_graph(cli):
    forbidding = enforced(cli)
    preview = proposed(cli, {"kind": "command", "command": "git push", "rewrite": FORCE})
    assert [(c["id"], c["reason"]) for c in preview["conflicts"]] == [
        (forbidding, "stops what this one asks for")
    ]
    cli.approve(preview["id"])
    assert "one stops what the other asks for" in cli.run("graph", "conflicts").stdout
    again = proposed(cli, NO_FORCE | {"action": {"run": "git push -f"}}, "No force.")
    assert "already stops the same actions" in [each["reason"] for each in again["conflicts"]]


@pytest.mark.embedded_only
def test_enforcing_works_by_keyboard_and_after_approval_but_not_on_guidance(cli):
    proposed(cli)
    assert "(stable: it blocks)" in cli.ok("review", stdin="f\n").stdout
    id_ = proposed(cli, statement="Again.")["id"]
    cli.approve(id_)
    assert "(stable: it blocks)" in cli.ok("proposals", "approve", id_, "--enforce").stdout
    id_ = proposed(cli, {"kind": "guidance"})["id"]
    said = cli.ok("proposals", "approve", id_, "--enforce").stdout
    assert "(experimental). It has no check to enforce." in said


LINTED = "kind: require, before: finish, needs: {run: ruff}, allows: [ls]"


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("check", "hint"),
    [
        (f"{LINTED}, stops: [touch a.py, finish]", "put its steps in a list"),
        (f"{LINTED}, stops: [[touch a.py]]", "end it with `finish`"),
        (f"{LINTED}, since: {{write: *.py}}", "goes in single quotes"),
        (
            "kind: forbid, action: {commit: {}, on_branch: main}, "
            "stops: [git commit], allows: [ls]",
            "git switch main",
        ),
    ],
)
def test_a_common_slip_in_a_check_is_refused_with_its_cure(cli, check, hint):
    assert hint in cli.run("rules", "add", "Do it well.", "--check", f"{{{check}}}").stderr


@pytest.mark.embedded_only
def test_a_change_that_two_rules_stop_is_told_the_way_past_both(cli, repository):
    repository.commit({"README.md": "Shop"})
    rules = set()
    for folder in ("gen/", "vendor/"):
        check = NO_FORCE | {"action": {"create": folder}, "stops": [f"touch {folder}a"]}
        id_ = proposed(cli, check, f"Add nothing to {folder}.")["id"]
        approved = cli.ok("proposals", "approve", id_, "--enforce", "--json")
        rules.add(approved.json["rule_id"][:8])
    cli.write({"gen/a.txt": "a", "vendor/a.txt": "a"})
    stopped = cli.run("check", "--diff")
    assert "Do not create a file in `gen/`." in stopped.stdout
    assert set(stopped.stderr.split("RULEWHEEL_ALLOW='")[1].split("'")[0].split()) == rules
