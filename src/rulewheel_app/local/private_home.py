"""Keeping Rulewheel's files from other accounts, in a home that they may be able to enter."""

import os
import stat
from contextlib import suppress
from pathlib import Path

# The home may be a folder that holds other things too, which are not ours to change.
_DATABASE_ENDINGS = ("", "-wal", "-shm", "-journal")
_FOLDERS = ("bundles", "hooks", "installs", "locks", "thesauri")


def create_private(database: Path) -> None:
    """SQLite gives its other files the mode of this one."""
    database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Never one that exists: closing it would release this process's locks on it.
    with suppress(OSError):  # SQLite names the cause
        os.close(os.open(database.resolve(), os.O_CREAT | os.O_EXCL, 0o600))


def close_to_others(home: Path, database: Path) -> None:
    """A folder that is closed already is not searched. What cannot be changed stays as it is."""
    for ending in _DATABASE_ENDINGS:
        _close(Path(f"{database.resolve()}{ending}"))
    for folder in (home / name for name in _FOLDERS):
        for path in folder.rglob("*") if _close(folder) else ():
            _close(path)


def _close(path: Path) -> bool:
    """Whether it was open."""
    with suppress(OSError):
        mode = path.lstat().st_mode
        if mode & 0o077 and not stat.S_ISLNK(mode) and os.name == "posix":
            path.chmod(mode & 0o700)
            return True
    return False
