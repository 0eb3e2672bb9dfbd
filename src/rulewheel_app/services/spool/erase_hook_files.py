"""Removing what the hook keeps: of a project, of conversations, or wherever it holds a text.

Drain first: that is when its files learn their project. All but the spool can start afresh.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.hooks.conversation import HISTORIES
from rulewheel_app.hooks.edits.ledger import LEDGER, OBEYED
from rulewheel_app.local.hook_failures import ERRORS
from rulewheel_app.local.place import folders_in, memory_lock
from rulewheel_app.local.private_files import (
    checksum,
    files_in,
    read_bytes,
    read_json,
    remove,
    write_bytes,
    write_json,
)
from rulewheel_app.local.rule_files import kept_bundle, noted_project
from rulewheel_app.services.spool.hook_health import DAMAGED

# They say where the repository is and what the person chose, and hold nobody's words.
_KEPT = ("fired", "project.json", "preferences.json", "trust")
Holds = Callable[[str], bool]


def forget_project(home: Path, project: str) -> None:
    """All but the record of trust, and of when the hooks last fired."""
    for folder in _without_rules(home, project):
        for name in (
            DAMAGED,
            "spool",
            "snapshots",
            "conversations",
            HISTORIES,
            OBEYED,
            LEDGER,
            ERRORS,
        ):
            _remove_all(os.path.join(folder, name))


def forget_conversations(
    home: Path, project: str, conversations: Collection[str], paths: Collection[str]
) -> None:
    """With the snapshots of these files, and the copies of the rules, which may quote them."""
    endings = tuple(os.sep + os.path.normpath(path) for path in paths)
    for folder in _without_rules(home, project):
        for id_ in conversations:
            remove(os.path.join(folder, "conversations", f"{checksum(id_)}.json"))
            remove(os.path.join(folder, HISTORIES, f"{checksum(id_)}.jsonl"))
        ledger = read_json(os.path.join(folder, LEDGER))
        for files in (ledger.get(part, {}) for part in ("written", "findings")):
            for file in [file for file in files if file.endswith(endings)]:
                del files[file]
                remove(os.path.join(folder, "snapshots", checksum(file)))
        write_json(os.path.join(folder, LEDGER), ledger)
        for record in files_in(os.path.join(folder, OBEYED)):
            if read_json(record).get("path") in paths:
                remove(record)
        remove(os.path.join(folder, DAMAGED))


def files_holding(home: str, project: str, holds: Holds) -> list[Path]:
    return [file for folder in _folders(home, project) for file in _holding(folder, holds)]


def remove_text(home: str, project: str, holds: Holds) -> None:
    """A file of lines loses only those that hold it."""
    for folder in _folders(home, project):
        with memory_lock(folder):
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


def _without_rules(home: Path, project: str) -> Iterator[str]:
    """Remove the copies of its rules, and give each of its places' folders under the lock."""
    for each in dict.fromkeys((str(home), hook_home(home, Path.cwd()))):
        remove(kept_bundle(each, project))
        for folder in _folders(each, project):
            with memory_lock(folder):
                _remove_all(os.path.join(folder, "indexes"))
                yield folder


def _remove_all(path: str) -> None:
    shutil.rmtree(path) if os.path.isdir(path) else remove(path)
