"""Removing what the hook keeps. Drain first: that is when its files learn their project."""

import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.hooks.edits.ledger import LEDGER, OBEYED
from rulewheel_app.hooks.firing import MEMORY_LOCK, SECONDS_FOR_THE_LOCK
from rulewheel_app.local.hook_failures import ERRORS
from rulewheel_app.local.place import folders_in
from rulewheel_app.local.private_files import (
    Lock,
    checksum,
    files_in,
    read_json,
    remove,
    write_json,
)
from rulewheel_app.local.rule_files import kept_bundle, noted_project
from rulewheel_app.services.spool.hook_health import DAMAGED


def forget_project(home: Path, project: str) -> None:
    """All but the record of trust, and of when the hooks last fired."""
    for folder in _without_rules(home, project):
        for name in (DAMAGED, "spool", "snapshots", "conversations", OBEYED, LEDGER, ERRORS):
            _remove_all(os.path.join(folder, name))


def forget_conversations(
    home: Path, project: str, conversations: Collection[str], paths: Collection[str]
) -> None:
    """With the snapshots of these files, and the copies of the rules, which may quote them."""
    endings = tuple(os.sep + os.path.normpath(path) for path in paths)
    for folder in _without_rules(home, project):
        for id_ in conversations:
            remove(os.path.join(folder, "conversations", f"{checksum(id_)}.json"))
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


def _without_rules(home: Path, project: str) -> Iterator[str]:
    """Remove the copies of its rules, and give each of its places' folders under the lock."""
    for each in dict.fromkeys((str(home), hook_home(home, Path.cwd()))):
        remove(kept_bundle(each, project))
        for folder in (folder for folder in folders_in(each) if noted_project(folder) == project):
            with Lock(os.path.join(folder, MEMORY_LOCK), SECONDS_FOR_THE_LOCK):
                _remove_all(os.path.join(folder, "indexes"))
                yield folder


def _remove_all(path: str) -> None:
    shutil.rmtree(path) if os.path.isdir(path) else remove(path)
