"""The project's worktrees as they are on the disk, for reading actions in them."""

from __future__ import annotations

import os
from functools import cache

from rulewheel.actions.surroundings import Surroundings
from rulewheel_app.local.private_files import read_bytes, stamp_of
from rulewheel_app.local.project_homes import id_carried_by
from rulewheel_app.repo.checkout import Checkout, carries_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal

    from rulewheel.actions.action import Action
    from rulewheel_app.hooks.readable_files import SourceFile

_MOST_MATCHES = 200
_LONGEST_OUTSIDE = 64 * 1024


class Worktrees(Surroundings):
    def __init__(
        self, own: Checkout, source: Callable[[str], SourceFile | None], note: Callable[[str], None]
    ) -> None:
        super().__init__(own.top, os.path.realpath(os.path.expanduser("~")))
        self._own = own
        self._source = source
        self._checkouts: dict[str, Checkout] = {own.top: own}
        self._listed = cache(_listed)  # many rules ask git the same
        self._note_once = cache(note)

    def passed_over(self, why: str) -> None:
        self._note_once(f"a command was checked only in part: {why}")

    def locate(self, file: str) -> tuple[str, str]:
        """Another clone of the project is a worktree of it too.

        A repository within it is a folder, unless that has rules of its own.
        """
        is_folder = os.path.isdir(file)
        folder = os.path.realpath(file if is_folder else os.path.dirname(file))
        file = folder if is_folder else os.path.join(folder, os.path.basename(file))
        checkout, own = self._checkout(folder), self._own
        if checkout.top != own.top and checkout.shared and self.is_the_projects(checkout):
            return checkout.top, checkout.relative(file) or ""
        if own.relative(checkout.top) and checkout.shared and carries_rules(checkout.top):
            return "", file
        return super().locate(file)

    def in_folder(self, action: Action, folder: str) -> Action:
        """A folder beside the project that is not there yet is taken for a new worktree."""
        super().in_folder(action, folder)
        if os.path.dirname(folder) == os.path.dirname(self.top) and not os.path.lexists(folder):
            action.tree, action.path = folder, ""
        return action

    def kind_of(self, file: str) -> Literal["file", "folder", "absent"]:
        return "folder" if os.path.isdir(file) else "file" if os.path.lexists(file) else "absent"

    def text_of(self, file: str) -> str | None:
        """Of a file outside the project, such as a commit's message, only if it is small."""
        from rulewheel_app.hooks.readable_files import SourceFile, is_secret

        if source := self._source(file):
            may_be_read = source.may_be_read or source.path.startswith(".git/COMMIT_")
            return source.text() if may_be_read and os.path.lexists(file) else None
        is_plain = os.path.isfile(file) and not is_secret(os.path.realpath(file))
        return SourceFile(file, "", self._own).text(_LONGEST_OUTSIDE) if is_plain else None

    def matching(self, glob: str) -> Sequence[str]:
        from glob import iglob
        from itertools import islice

        return sorted(islice(iglob(glob), _MOST_MATCHES))

    def branch_of(self, tree: str) -> str | None:
        if tree not in self.branches and (git := self._checkout(tree).git):
            head = os.fsdecode(read_bytes(os.path.join(git, "HEAD"))).strip()
            name = head.partition("ref: refs/heads/")[2]
            self.branches[tree] = "" if name == ".invalid" else name  # that is a reftable's
        return self.branches.get(tree)

    def is_tracked(self, tree: str, file: str) -> bool:
        return bool(self._listed(tree, "ls-files", "--", file))

    def staged(self, tree: str) -> Sequence[str]:
        return self._listed(
            tree, "diff", "--cached", "--name-only", "--no-renames", "--diff-filter=d"
        )

    def unstaged(self, tree: str, within: Sequence[str], untracked: bool) -> Sequence[str]:
        others = ["--others", "--exclude-standard"] * untracked
        paths = self._listed(tree, "ls-files", "--modified", *others, "--", *within)
        return [path for path in paths if os.path.lexists(os.path.join(tree, path))]

    def written_since(self, tree: str, time: float, wanted: Callable[[str], bool]) -> Sequence[str]:
        paths = filter(wanted, self._listed(tree, "ls-files", "-co", "--exclude-standard"))
        stamps = ((path, stamp_of(os.path.join(tree, path))) for path in paths)
        return [path for path, stamp in stamps if stamp and stamp[0] / 1e9 >= time]

    def mark_ignored(self, actions: Sequence[Action]) -> None:
        """Git is asked once for each worktree."""
        changes = [each for each in actions if each.verb in ("write", "delete") and each.tree]
        if len(changes) == 1:  # the hook has asked about that one already, and spares the imports
            source = self._source(os.path.join(changes[0].tree, changes[0].path))
            changes[0].ignored = bool(source and source.is_ignored)
            return
        for tree in {each.tree for each in changes}:
            own = [each for each in changes if each.tree == tree]
            ignored = _ignored(tree, [each.path for each in own if each.path])
            for each in own:
                each.ignored = each.path in ignored or each.path.startswith(".git/")

    def _checkout(self, folder: str) -> Checkout:
        if folder not in self._checkouts:
            self._checkouts[folder] = Checkout(folder)
        return self._checkouts[folder]

    def is_the_projects(self, checkout: Checkout) -> bool:
        if checkout.shared == self._own.shared:
            return True
        project = id_carried_by(checkout.carrier)
        return project is not None and project == id_carried_by(self._own.carrier)


def _listed(tree: str, command: str, *arguments: str) -> list[str]:
    """Nothing where git cannot say."""
    from pathlib import Path

    from rulewheel.errors import RulewheelError
    from rulewheel_app.repo.git import git_paths

    try:
        return git_paths(Path(tree), command, *arguments)
    except RulewheelError:
        return []


def _ignored(tree: str, paths: Sequence[str]) -> set[str]:
    from pathlib import Path

    from rulewheel_app.repo.git import ignored_among

    return ignored_among(Path(tree), paths)
