"""The files that `git revert` or `git cherry-pick` would change, though it names none."""

import os
from pathlib import Path

from rulewheel.actions.command_line import layers_of
from rulewheel.errors import RulewheelError
from rulewheel_app.repo.git import git_paths

_MOST_COMMITS = 200


def replayed_files(words: list[str], folder: str) -> list[str]:
    """From the repository's top."""
    for line in layers_of(words):
        if line.program == "git" and line.operands[:1] in (["revert"], ["cherry-pick"]):
            there = Path(folder, *map(os.path.expanduser, line.values("-C")))
            named = [one for one in line.operands[1:] if not one.startswith("-")]
            return [path for one in named[:_MOST_COMMITS] for path in _changed_in(there, one)]
    return []


def _changed_in(folder: Path, revisions: str) -> list[str]:
    listing = ("--format=", "--name-only", "--no-renames", "--diff-merges=first-parent")
    depth = f"-{_MOST_COMMITS if '..' in revisions else 1}"
    try:
        return git_paths(folder, "log", depth, *listing, revisions, "--")
    except (RulewheelError, OSError, ValueError):  # the command would fail as well
        return []
