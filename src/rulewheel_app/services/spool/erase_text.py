"""Finding a text in the hook's files, and removing it. All but the spool can start afresh."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from rulewheel_app.hooks.firing import MEMORY_LOCK, SECONDS_FOR_THE_LOCK
from rulewheel_app.local.place import folders_in
from rulewheel_app.local.private_files import Lock, read_bytes, remove, write_bytes
from rulewheel_app.local.rule_files import noted_project

# They say where the repository is and what the person chose, and hold nobody's words.
_KEPT = ("fired", "project.json", "preferences.json", "trust")

Holds = Callable[[str], bool]


def files_holding(home: str, project: str, holds: Holds) -> list[Path]:
    return [file for folder in _folders(home, project) for file in _holding(folder, holds)]


def remove_text(home: str, project: str, holds: Holds) -> None:
    """A file of lines loses only those that hold it."""
    for folder in _folders(home, project):
        with Lock(os.path.join(folder, MEMORY_LOCK), SECONDS_FOR_THE_LOCK):
            for file in _holding(folder, holds):
                lines = (
                    read_bytes(str(file)).splitlines(keepends=True)
                    if file.suffix == ".jsonl"
                    else []
                )
                if kept := b"".join(line for line in lines if not _is_in(line, holds)):
                    write_bytes(str(file), kept)
                else:
                    remove(str(file))


def _folders(home: str, project: str) -> list[str]:
    return [folder for folder in folders_in(home) if noted_project(folder) == project]


def _holding(folder: str, holds: Holds) -> Iterator[Path]:
    for file in sorted(Path(folder).rglob("*")):
        if not file.relative_to(folder).parts[0].startswith(_KEPT) and any(
            _is_in(line, holds) for line in read_bytes(str(file)).splitlines()
        ):
            yield file


def _is_in(line: bytes, holds: Holds) -> bool:
    try:
        return any(map(holds, _texts(json.loads(line))))
    except ValueError:
        return holds(line.decode(errors="replace"))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(item)
