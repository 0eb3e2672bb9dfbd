"""What is known of the files and of git around an action."""

from __future__ import annotations

import os

from rulewheel.actions.action import Action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal

    from rulewheel.actions.action import OnFiles, Sides

_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/")


class Surroundings:
    """With no repository at hand, as for an episode or a past chat. The hook's read the disk.

    Files are absolute paths. `files` has those that exist, each with its text if that is known.
    """

    def __init__(self, top: str = os.path.abspath("/project"), home: str = "") -> None:
        self.top = top
        self.home = home or os.path.expanduser("~")
        self.files: dict[str, str | None] = {}
        self.branches: dict[str, str] = {}  # by tree

    def passed_over(self, why: str) -> None:
        """Told of each part of a command that is beyond a limit, and so gives no action."""

    def locate(self, file: str) -> tuple[str, str]:
        """Its tree, and its path as an action has it."""
        for top, tree, lead in ((self.top, self.top, ""), (self.home, "", "~/")):
            if file == top or file.startswith(os.path.join(top, "")):
                return tree, lead + file[len(top) + 1 :].replace(os.sep, "/")
        return "", file

    def kind_of(self, file: str) -> Literal["file", "folder", "absent", "unknown"]:
        return "file" if file in self.files else "unknown"

    def text_of(self, file: str) -> str | None:
        return self.files.get(file)

    def matching(self, glob: str) -> Sequence[str]:
        return ()

    def is_scratch(self, folder: str) -> bool:
        """Of one outside the project. Its neighbours are not, wherever the project lies."""
        beside = os.path.join(os.path.dirname(self.top), "")
        is_neighbour = folder.startswith(beside) and beside not in (os.sep, *_TEMPORARY)
        return f"{folder}/".startswith(_TEMPORARY) and not is_neighbour

    def branch_of(self, tree: str) -> str | None:
        return self.branches.get(tree)

    def is_tracked(self, tree: str, file: str) -> bool:
        return False

    def staged(self, tree: str) -> Sequence[str]:
        return ()

    def unstaged(self, tree: str, within: Sequence[str], untracked: bool) -> Sequence[str]:
        """The changed paths under those files and folders."""
        return ()

    def written_since(self, tree: str, time: float, wanted: Callable[[str], bool]) -> Sequence[str]:
        """The paths that something wrote, though no action may show it."""
        return ()

    def on_file(self, verb: OnFiles, file: str, sides: Callable[[], Sides] | None = None) -> Action:
        (tree, path), kind = self.locate(file), self.kind_of(file)
        action = Action(verb, tree, path + "/" * bool(path and kind == "folder"), sides=sides)
        action.creates = verb == "write" and kind == "absent"
        return self._on_its_branch(action)

    def in_folder(self, action: Action, folder: str) -> Action:
        """Places an action that has no file."""
        action.tree, path = self.locate(folder)
        action.path = path and f"{path.rstrip('/')}/"
        return self._on_its_branch(action)

    def _on_its_branch(self, action: Action) -> Action:
        if branch := action.tree and self.branch_of(action.tree):
            action.texts = {"on_branch": branch, **(action.texts or {})}
        return action
