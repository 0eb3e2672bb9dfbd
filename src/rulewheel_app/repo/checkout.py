"""The work tree that a folder lies in. Read without git and without pathlib, for the hook."""

import os

PROJECT_FILE = ".rulewheel/project"
BUNDLE_FILE = ".rulewheel/rules.json"
RULES_FOLDER = ".rulewheel/rules"
PACKS_FOLDER = ".rulewheel/packs"
_MARKS = (PROJECT_FILE, "rulewheel.yaml")
_LONGEST_NAME = 200


class Checkout:
    """`git` is this worktree's own git folder, and `shared` the one that all worktrees share."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        top = git_top(folder)
        self.git = self.shared = ""
        if top:
            marker = os.path.join(top, ".git")
            self.git = _followed(top, marker, "gitdir:") or marker
            self.shared = _followed(self.git, os.path.join(self.git, "commondir")) or self.git
        top = top or nearest_with(folder, *_MARKS)
        self.top = top or os.path.realpath(folder)
        # What it is known by. All folders that nothing marks are the project `default`.
        self.identity = self.shared or top

    @property
    def repo(self) -> str | None:
        """The name that corrections and findings' ids hold."""
        return repo_named_by(self.shared) if self.shared else None

    @property
    def carrier(self) -> str:
        """The top whose rules count. On a branch that is older than them, the main work tree."""
        main, name = os.path.split(self.shared)
        is_linked = name == ".git" and main != self.top
        return main if is_linked and not carries_rules(self.top) else self.top

    def relative(self, file: str) -> str | None:
        """With forward slashes. None if the file, a real path, lies outside."""
        top = os.path.join(self.top, "")
        return file[len(top) :].replace(os.sep, "/") if file.startswith(top) else None


def git_top(folder: str | os.PathLike[str]) -> str:
    """The top of the work tree, as a real path. Empty outside a repository."""
    return nearest_with(folder, ".git")


def nearest_with(folder: str | os.PathLike[str], *names: str) -> str:
    """The folder, or the nearest above it, that holds one of the names. Empty if none does."""
    place, below = os.path.realpath(folder), ""
    while place != below:
        if any(os.path.lexists(os.path.join(place, name)) for name in names):
            return place
        place, below = os.path.dirname(place), place
    return ""


def carries_rules(top: str | os.PathLike[str]) -> bool:
    return any(os.path.lexists(os.path.join(top, name)) for name in (PROJECT_FILE, BUNDLE_FILE))


def ids_in(text: str) -> list[str]:
    """The lines of the project's file that are no comment."""
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]


def repo_named_by(shared: str) -> str:
    parent, name = os.path.split(shared)
    name = os.path.basename(parent) if name in (".git", ".bare") else name
    return as_name(name.removesuffix(".git")) or "repository"


def as_name(text: str) -> str:
    """Fit for an event, whatever git or the file system held."""
    return "".join(" " if _is_control(c) else c for c in text).strip()[:_LONGEST_NAME]


def shown_path(path: str) -> str:
    """Fit for an event, though a name may hold a line end or bytes of no encoding."""
    if not path.isprintable():
        path = "".join(ascii(c)[1:-1] if _is_control(c) else c for c in path)
    return path[-1024:]


def _followed(base: str, pointer: str, prefix: str = "") -> str:
    if not os.path.isfile(pointer):
        return ""
    with open(pointer, "rb") as stream:
        target = os.fsdecode(stream.read()).removeprefix(prefix).strip()
    return os.path.realpath(os.path.join(base, target)) if target else ""


def _is_control(character: str) -> bool:
    return character < " " or character == "\x7f" or "\ud800" <= character <= "\udfff"
