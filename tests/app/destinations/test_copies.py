"""A project's id travels with its files. Its journal is shared only with related repositories."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.app.destinations.team import NO_EVAL, NO_PRINT, Checkout
from tests.app.hooks.agents import Agent
from tests.support.repository import Repository


@pytest.fixture
def original(mine):
    mine.add(*NO_PRINT)
    mine.commit()
    mine.repository.git("remote", "add", "origin", "git@example.com:team/shop.git")
    return mine


def copied(original, folder, remote):
    shutil.copytree(original.top, folder)
    original.cli.within(folder).ok("rules", "list")
    shutil.rmtree(folder / ".git")
    copy = Checkout(replace(original.cli, folder=folder), Repository(folder))
    copy.repository.git("remote", "add", "origin", remote)
    return copy


def test_an_unrelated_copy_keeps_its_committed_rules_and_shares_nothing(original, tmp_path):
    copy = copied(original, tmp_path / "copy", "git@example.com:client/site.git")
    original.add(*NO_EVAL)

    assert "--project" in copy.cli.ok("init", "--agent", "claude", "--no-backfill").stderr
    assert (copy.flagged_lines(), copy.holding("evaluate")) == ([1], set())
    agent = Agent(copy.cli)
    assert "evaluate" not in agent.send("SessionStart").context
    agent.hears("use uv instead of pip")
    assert (len(copy.cli.items("corrections")), original.cli.items("corrections")) == (1, [])

    copy.cli.ok("--project", copy.bundle()["project"], "init", "--no-backfill")
    assert copy.flagged_lines() == [1, 2]


def test_a_copy_with_the_same_remote_shares_the_project(original, tmp_path):
    copy = copied(original, tmp_path / "copy", "https://me:secret@example.com/team/shop")
    original.add(*NO_EVAL)
    assert copy.flagged_lines() == [1, 2]


def test_a_clone_and_a_moved_repository_share_the_project(original, tmp_path):
    clone = original.clone(tmp_path / "clone")
    clone = replace(clone, cli=original.cli.within(clone.top))
    clone.repository.git("remote", "remove", "origin")
    original.add(*NO_EVAL)
    assert clone.flagged_lines() == [1, 2]

    moved = original.cli.within(original.top.rename(tmp_path / "moved"))
    assert len(moved.items("proposals", "--status", "approved")) == 2


@pytest.mark.parametrize("own_id", [{}, {".rulewheel/project": "theirs\n"}])
def test_a_committed_settings_file_joins_a_project_only_once_trusted(original, tmp_path, own_id):
    project = original.bundle()["project"]
    cli = original.cli.within(tmp_path / "theirs")
    Repository(cli.folder).commit({"rulewheel.yaml": f"project: {project}\n"} | own_id)
    agent = Agent(cli)

    agent.hears("use uv instead of pip")
    drain = [sys.executable, "-m", "rulewheel_app.services.spool", str(cli.folder)]
    subprocess.run(drain, env=cli.environment, check=True)
    assert "Log, do" not in Agent(cli).writes("a.py", "print(1)\n").context
    for command in ("init", "sync"):
        cli.run(command)

    assert cli.items("rules") == []
    assert "Log, do" not in Agent(cli).writes("a.py", "print(1)\n").context
    assert (len(cli.items("corrections")), original.cli.items("corrections")) == (1, [])
    assert "Log, do" in Agent(original.cli).writes("a.py", "print(1)\n").context
    assert f"project {project}" in cli.ok("trust").stdout
    assert len(cli.items("rules")) == 1


def test_a_settings_file_that_the_person_wrote_joins_its_project_at_once(original, tmp_path):
    cli = original.cli.within(tmp_path / "second")
    Repository(cli.folder).commit({"b.py": ""})
    cli.write({"rulewheel.yaml": f"project: {original.bundle()['project']}\n"})

    assert len(cli.items("rules")) == 1
