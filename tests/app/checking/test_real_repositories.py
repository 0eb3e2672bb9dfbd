"""Merges, moves, nested repositories, odd names and broken state give the right findings."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from rulewheel_app.checking.scan import scan
from rulewheel_app.checking.targets import diff_targets, staged_targets
from tests.app.checking.checks import NO_PRINT, places
from tests.app.hooks.agents import (
    NOW,
    UTCNOW,
    Agent,
    bundle,
    command_rule,
    findings,
    rule,
    utcnow_rule,
)
from tests.support.cli import Cli
from tests.support.repository import Repository

MIDDLE = "a = 1\nb = 2\nc = 3\nd = 4\n"


@pytest.fixture
def agent(repo: Repository, tmp_path: Path) -> Iterator[Agent]:
    yield Agent(Cli(tmp_path / "home", repo.path))
    assert [file.read_text() for file in tmp_path.rglob("errors.jsonl")] == []


def new_in(repo: Repository, check=NO_PRINT) -> list[str]:
    staged = places(scan([check], staged_targets([], repo.path)))
    assert staged == places(scan([check], diff_targets([], repo.path)))
    return staged


@pytest.mark.parametrize(
    "command", ["merge theirs", "merge --squash theirs", "cherry-pick theirs", "rebase theirs"]
)
def test_of_a_conflicts_resolution_only_what_the_person_wrote_is_new(repo, command):
    repo.commit({"a.py": MIDDLE})
    repo.git("switch", "-c", "theirs")
    repo.commit({"a.py": f"{MIDDLE}print(1)\n", "b.py": "print(2)\n"})
    repo.git("switch", "main")
    repo.commit({"a.py": f"print(1)\n{MIDDLE}e = 5\n"})
    with suppress(AssertionError):  # the conflict
        repo.git(*command.split())

    repo.stage({"a.py": f"print(1)\n{MIDDLE}print(1)\nprint(3)\n"})

    assert new_in(repo) == ["a.py:7"]


def test_an_octopus_and_a_revert_bring_nothing_new(repo):
    repo.commit({"a.py": "print(1)\n"})
    for name in ("one", "two", "main"):
        repo.git("switch", "-C", name, "main")
        repo.commit({f"{name}.py": f"print({name})\n"})
    repo.git("merge", "--no-commit", "one", "two")
    assert new_in(repo) == []
    repo.commit({})
    repo.commit({"a.py": "log(1)\n"})
    repo.git("revert", "--no-commit", "HEAD")
    assert new_in(repo) == []


def test_a_move_is_new_only_where_it_brings_code_under_a_rule(repo):
    names = ("old/in.py", "app/within.py", "app/text.txt")
    repo.commit({name: f"print('{name}')\n" for name in names})
    check = replace(NO_PRINT, scope=("app/**",))
    for old, new in zip(names, ("app/in.py", "app/moved.py", "app/text.py"), strict=True):
        (repo.path / old).rename(repo.path / new)
    wanted = ["app/in.py:1", "app/text.py:1"]

    assert places(scan([check], diff_targets([], repo.path))) == wanted
    repo.git("add", "--all")
    assert new_in(repo, check) == wanted
    repo.commit({})
    assert places(scan([check], diff_targets([], repo.path, "HEAD~"))) == wanted


def test_an_agent_cannot_move_or_copy_a_violation_into_a_scope(agent, repo):
    agent.follows(utcnow_rule(graduated=True, scope=["app/**"]))
    repo.commit({"old/a.py": UTCNOW, "app/b.py": UTCNOW, "app/c.txt": UTCNOW})
    denied = "git mv old/a.py app/", "mv old app/new", "cp old/a.py app", "mv app/c.txt app/c.py"
    for command in denied:
        assert agent.runs(command).decision == "deny", command
    for command in ("git mv app/b.py app/d.py", "mv app/b.py old", "mv old older"):
        assert agent.runs(command).decision == "", command


@pytest.mark.parametrize("inner_folder", ["shop/lib", "beside"])
def test_the_project_that_holds_a_file_decides(agent, repo, tmp_path, inner_folder):
    inner = Repository(tmp_path / inner_folder)
    guarded = rule("no-sql", {"kind": "forbid", "action": {"write": "*.sql"}}, graduated=True)
    agent.follows(utcnow_rule(graduated=True))
    inner.write({".rulewheel/project": "lib\n"})
    inner.write({".rulewheel/rules.json": bundle(guarded, project="lib")})
    within = Agent(agent.cli.within(inner.path))
    (inner.path / "link").symlink_to(repo.path)
    outer_file, inner_file = str(repo.path / "a.py"), str(inner.path / "a.py")

    assert within.writes(outer_file, UTCNOW).decision == "deny"
    assert within.writes("link/a.py", UTCNOW).decision == "deny"
    assert within.runs("echo 'datetime.utcnow()' > link/a.py").decision == "deny"
    assert within.writes(str(repo.path / "a.sql"), "x").decision == ""
    assert agent.writes(inner_file, UTCNOW).decision == ""
    assert agent.writes(str(inner.path / "a.sql"), "x").decision == "deny"
    assert agent.runs(f"cd ../{inner_folder} && touch b.sql").decision == "deny"
    assert {each.path for each in findings(agent.cli)} == {"a.py"}

    agent.stops()
    within.writes(outer_file, NOW)
    repo.write({"a.py": UTCNOW})
    within.hears("go on")
    assert agent.cli.ok("corrections", "list", "--json").json["total"] == 1
    assert within.cli.ok("corrections", "list", "--json").json["total"] == 0
    for cli in (agent.cli, within.cli):
        found = cli.run("check", "--json", outer_file, inner_file).json["findings"]
        assert [each["path"] for each in found] == [outer_file]


def test_a_command_meets_the_rules_of_the_project_that_it_runs_in(agent, tmp_path):
    other = Agent(agent.cli.within(Repository(tmp_path / "lib").path))
    agent.follows(command_rule(graduated=True))
    other.follows(command_rule("pip", "uv pip", graduated=True), project="lib")
    other.cli.write({".rulewheel/project": "lib\n"})

    assert "cd ../lib && uv pip install x" in agent.runs("cd ../lib && pip install x").reason
    assert agent.runs("cd ../lib && npm install") == agent.runs("pip install ../lib") == {}
    assert (
        agent.runs("cd ../lib && ls; cd - && npm install").input["command"].endswith("pnpm install")
    )


def test_odd_names_are_checked_like_any_other(tmp_path):
    odd = os.fsdecode(b"caf\xe9")
    repo = Repository(tmp_path / f"{odd} 'x'")
    agent = Agent(Cli(tmp_path / "home", repo.path))
    cli, names = agent.cli, [f"{odd}.py", "a\nb.py", '"q".py', "-n.py", "e\u0301.py"]
    agent.follows(utcnow_rule(graduated=True))
    cli.ok("init", "--agent", "claude")
    cli.ok("sync")
    for name in names:
        assert agent.writes(name, UTCNOW).decision == "deny"
    repo.stage(dict.fromkeys(names, UTCNOW))

    found = cli.run("check", "--staged", "--json").json["findings"]
    assert sorted(each["path"] for each in found) == sorted(names)
    assert len(cli.run("check", "--format", "sarif").json["runs"][0]["results"]) == len(names)
    assert len(cli.run("check", "--diff").stdout.splitlines()) == len(names) + 1
    repo.commit_as_agent({})
    cli.ok("check", "--fix", "--", *names)
    repo.commit(dict.fromkeys(names, NOW))
    cli.ok("import", "git")
    assert len(cli.items("corrections")) >= len(names)
    assert cli.items("dead-letters") == []
    assert not list(cli.home.rglob("errors.jsonl"))


@pytest.mark.parametrize("fault", ["a file", "under a file", "corrupt"])
def test_the_committed_rules_are_checked_without_usable_state(agent, repo, tmp_path, fault):
    agent.follows(utcnow_rule(graduated=True), trusted=False)
    repo.stage({"a.py": UTCNOW})
    cli = agent.cli
    cli.using(home=tmp_path / "sound").ok("sync")
    if fault == "corrupt":
        cli.run("check")
        for file in cli.home.rglob("*.db"):
            file.write_bytes(b"damaged" * 1000)
    else:
        cli.home.write_text("")
        cli = cli.using(home=cli.home / "in") if fault == "under a file" else cli

    result = cli.run("check", "--staged", "--json")

    assert (result.code, len(result.json["findings"])) == (1, 1)
    assert "nothing was recorded" in result.stderr
    repo.write({"a.py": NOW})
    cli.ok("check", "--fix")
    cli.ok("sync", "--check")


def test_init_sync_and_doctor_name_the_files_to_commit_that_git_ignores(agent, repo):
    repo.write({".gitignore": "/.claude/*\n", ".git/info/exclude": "*.json\n"})
    cli = agent.cli
    for said in (cli.ok("init", "--agent", "claude").stderr, cli.run("doctor").stdout):
        assert "Git ignores .claude/commands/rulewheel.md, .claude/settings.json" in said
        assert "Git ignores .rulewheel/rules.json" in said
    assert "Git ignores .rulewheel/rules.json" in cli.ok("sync").stderr
    repo.git("add", "--force", ".")
    assert "Git ignores" not in cli.run("doctor").stdout
