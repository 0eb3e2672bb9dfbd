"""A project's id travels with its files. Its journal is shared only with related repositories."""

import shutil
from dataclasses import replace

import pytest

from tests.destinations.team import NO_EVAL, NO_PRINT, Checkout
from tests.hooks.agents import Agent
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
