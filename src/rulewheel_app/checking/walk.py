"""Walking a folder as git would, without needing git."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rulewheel_app.repo.checkout import git_top
from rulewheel_app.repo.ignore_rules import IgnoreFile, is_ignored

# Rulewheel's own files quote every mistake that the rules look for.
UNCHECKED_FOLDERS = frozenset({".git", ".rulewheel"})

_Ignores = tuple[IgnoreFile, ...]  # outermost first


@dataclass(frozen=True)
class WalkedFile:
    """A file, or a folder that could not be listed."""

    path: Path
    repository: Path | None
    failure: str | None = None


def walk(start: Path, cwd: Path) -> Iterator[WalkedFile]:
    """Follows no link, and does not enter a repository that lies within another."""
    repository = Path(found) if (found := git_top(start)) else None
    top = repository or (cwd if start.is_relative_to(cwd) else start)
    waiting = [(start, repository, _inherited(start, top))]
    while waiting:
        folder, repository, ignores = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            yield WalkedFile(folder, repository, f"cannot list it: {error.strerror}")
            continue
        ignores += _declared_in(folder)
        inner = []
        for child in children:
            path, is_folder = folder / child.name, child.is_dir(follow_symlinks=False)
            if child.name in UNCHECKED_FOLDERS or is_ignored(path, is_folder, ignores):
                continue
            if child.is_file(follow_symlinks=False):
                yield WalkedFile(path, repository)
            elif is_folder and not _is_repository(path):
                inner.append((path, repository, ignores))
            elif is_folder and repository is None:
                inner.append((path, path, ()))
        waiting += reversed(inner)


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _inherited(start: Path, top: Path) -> _Ignores:
    ignores: _Ignores = ()
    folder = top
    for name in start.relative_to(top).parts:
        ignores += _declared_in(folder)
        folder /= name
        if is_ignored(folder, True, ignores):
            ignores = ()  # it was asked for by name, so what hides it no longer counts
    return ignores


def _declared_in(folder: Path) -> _Ignores:
    file = IgnoreFile(folder)
    return (file,) if file.patterns else ()
