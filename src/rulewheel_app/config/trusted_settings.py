"""Which settings of a rulewheel.yaml count only once this person has trusted them."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from rulewheel.domain.clusters import Thresholds
from rulewheel.errors import RulewheelError
from rulewheel.ids import content_id
from rulewheel.measures.standing import Bar
from rulewheel.meta.settings import MetaLoopSettings
from rulewheel_app.config.destination_settings import DestinationSettings
from rulewheel_app.local.place import trust_record
from rulewheel_app.local.private_files import read_json, write_json
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.git import run_git

# These reach no server, load no code and name no place outside the repository. A setting that
# is not listed needs trust, so that a new one is safe by default.
_HARMLESS = {
    *Thresholds.model_fields,
    *Bar.model_fields,
    *DestinationSettings.model_fields,
    *"project team agents batch_size sweep_at background_drain context_budget".split(),
    *"recurrence_grace_days recurrence_allowlist namespace kafka_partitions".split(),
    *"kafka_replication kafka_timeout model_timeout wait_timeout".split(),
}


def untrusted_settings(written: Mapping[str, object], folder: Path) -> list[str]:
    """Those that no variable replaces, and that nobody has accepted as they are now."""
    return [
        name
        for name, value in sorted(written.items())
        if not (_is_harmless(name, value) or os.environ.get(f"RULEWHEEL_{name.upper()}"))
        and not is_accepted(name, value, folder)
    ]


def is_accepted(name: str, value: object, folder: Path) -> bool:
    record = read_json(trust_record(Checkout(folder)))
    return _digest(name, value, folder) in record.get("accepted", ())


def accept_settings(written: Mapping[str, object], folder: Path) -> None:
    record = read_json(file := trust_record(Checkout(folder)))
    digests = {_digest(name, value, folder) for name, value in written.items()}
    write_json(file, record | {"accepted": sorted(digests.union(record.get("accepted", ())))})


def is_as_committed(file: Path) -> bool:
    try:
        committed = run_git(file.parent, "cat-file", "blob", f"HEAD:./{file.name}")
        return file.is_symlink() or committed.split() == file.read_bytes().split()
    except RulewheelError:
        return False


def _is_harmless(name: str, value: object) -> bool:
    if name == "meta_loop":
        from rulewheel.meta.catalogue import registry

        rules = _meta_loop(value).rules or ()
        return all(not r.import_path and (r.metric or r.name in registry) for r in rules)
    return name in _HARMLESS or (name == "embedder" and value in ("none", "minilm"))


def _digest(name: str, value: object, folder: Path) -> str:
    """A value may hold a password. A path within the repository is the same in any worktree."""
    top = json.dumps(Checkout(folder).top)[1:-1]
    text = json.dumps(value, default=str, sort_keys=True).replace(top, "\0")
    return content_id(name, text, *(_imported_code(value, folder) if name == "meta_loop" else ()))


def _imported_code(value: object, folder: Path) -> list[str]:
    """Another branch may keep the setting, and change the code that it names."""
    meta = _meta_loop(value)
    home, files = meta.folder or folder, set()
    for target in filter(None, (rule.import_path for rule in meta.rules or ())):
        package = target.partition(":")[0].partition(".")[0].strip()
        files |= {home / f"{package}.py", *(home / package).rglob("*.py")}
    return [hashlib.sha256(f.read_bytes()).hexdigest() for f in sorted(files) if f.is_file()]


def _meta_loop(value: object) -> MetaLoopSettings:
    try:
        return MetaLoopSettings.model_validate(value)
    except ValidationError:  # nothing of it can run, and loading the settings says why
        return MetaLoopSettings()
