"""Where a past chat took place. Today's files say nothing of that day's, so none is read."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rulewheel.actions.action import Action
from rulewheel.actions.surroundings import Surroundings
from rulewheel_app.agents.chat_messages import Called
from rulewheel_app.repo.git import ignored_among

_HOME = re.compile(r"/(?:Users|home)/[^/]+")
# Where agents put the worktrees that they make, and later remove.
_WORKTREE = re.compile(r".*/\.(?:\w+/)?worktrees/[^/]+")


@dataclass(frozen=True)
class Repository:
    """`roots` are its worktrees here. Its `paths` place a chat from another machine."""

    roots: Sequence[Path]
    paths: Collection[str]


class _Recorded(Surroundings):
    trees: Sequence[str] = ()  # the innermost first
    created = ""

    def locate(self, file: str) -> tuple[str, str]:
        made = _WORKTREE.match(file) if "worktrees/" in file else None
        for tree in (made[0],) if made and file.startswith(self.top) else self.trees:
            if file == tree or file.startswith(tree + os.sep):
                return tree, file[len(tree) + 1 :].replace(os.sep, "/")
        return super().locate(file)

    def kind_of(self, file: str) -> Literal["file", "folder", "absent", "unknown"]:
        return "absent" if file == self.created else super().kind_of(file)


class ChatPlace:
    def __init__(self, calls: Sequence[Called], repository: Repository) -> None:
        self._repository = repository
        roots = sorted(map(str, repository.roots), key=len, reverse=True)
        start = next((each.folder for each in calls if each.folder), "")
        real = Path(os.path.realpath(start)) if start and "\0" not in start else None
        own = next((root for root in roots if real and real.is_relative_to(root)), None)
        if own and real:  # as the chat spells it, which may be through a link
            top = start.removesuffix(str(real)[len(own) :])
        else:
            top = _top_of(calls, repository.paths, start) or start or "".join(roots[-1:])
        home = None if own else _HOME.match(top)
        self.surroundings = _Recorded(top or Surroundings().top, home[0] if home else "")
        self.surroundings.trees = roots
        self._branch = ""

    def folder_of(self, called: Called) -> str:
        return called.folder or self.surroundings.top

    def around(self, called: Called, file: str) -> Surroundings:
        """As the call found them. `file` is the one that it names."""
        around = copy(self.surroundings)  # they all share the branches
        around.files = {} if called.original is None else {file: called.original}
        around.created = file if called.creates else ""
        if called.branch not in ("", self._branch):
            self._branch = around.branches[around.locate(self.folder_of(called))[0]] = called.branch
        return around

    def mark_ignored(self, actions: Sequence[Action]) -> None:
        changes = [each for each in actions if each.verb in ("write", "delete") and each.tree]
        roots, paths = self._repository.roots, {each.path for each in changes} - {""}
        ignored = ignored_among(roots[0], sorted(paths)) if roots and paths else ()
        for each in changes:
            each.ignored = each.path in ignored or each.path.startswith(".git/")


def _top_of(calls: Sequence[Called], paths: Collection[str], start: str) -> str:
    """The folder from which most of the files that it names are the repository's."""
    votes = Counter[str]()
    for file in {path for each in calls for path in (each.call.path, *each.call.changed_paths)}:
        cuts = (found.start() for found in re.finditer("/", file) if file.startswith("/"))
        top = next((file[:cut] for cut in cuts if file[cut + 1 :] in paths), "")
        if top and (not start or f"{start}/".startswith(f"{top}/")):
            votes[top] += 1
    return max(sorted(votes), key=votes.__getitem__, default="")
