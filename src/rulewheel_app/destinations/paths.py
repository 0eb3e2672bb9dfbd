"""Keeping every file that is read or written within the project."""

import os
from contextlib import suppress
from pathlib import Path

from rulewheel.errors import BadInputError, RulewheelError
from rulewheel_app.repo.git import run_git

_MOST_LINKS = 16
_LONGEST_TARGET = 1024


def inside(top: Path, path: str) -> Path:
    """The real file, so that a link is written through and stays a link."""
    real = real_inside(top, path)
    if os.path.lexists(real) and not real.is_file():
        raise BadInputError(f"{path} is not a regular file")
    return real


def followed(top: Path, path: str) -> Path:
    """Through links, also those that git checked out as plain files."""
    real, parts, hops = top, list(Path(path).parts), 0
    while parts:
        real = Path(os.path.realpath(real / parts.pop(0)))
        if real.is_relative_to(top) and (target := link_target(real)):
            if (hops := hops + 1) > _MOST_LINKS:
                raise BadInputError(f"{path} is a link that leads in a circle")
            real, parts = real.parent, [*Path(target).parts, *parts]
    return real


def link_target(file: Path) -> str | None:
    """Where there are no symbolic links, git writes a file that holds only the link's target."""
    try:
        if file.is_symlink() or not (file.is_file() and 0 < file.stat().st_size < _LONGEST_TARGET):
            return None
        if not (target := os.fsdecode(file.read_bytes())).isprintable():
            return None
        with suppress(RulewheelError):
            if entry := run_git(file.parent, "ls-files", "--stage", "--", file.name):
                return target if entry.startswith(b"120000") else None
        return target if (file.parent / target).is_file() else None  # as in an archive
    except OSError:
        return None


def real_inside(top: Path, path: str) -> Path:
    real = followed(top, path)
    if not real.is_relative_to(top):
        raise BadInputError(f"{path} leads out of the project, to {real}")
    if ".git" in (part.lower() for part in real.relative_to(top).parts):
        raise BadInputError(f"{path} leads into git's own folder")
    return real
