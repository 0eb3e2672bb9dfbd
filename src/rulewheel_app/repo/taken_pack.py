"""A pack as a project has taken it: one committed file, which the hook reads too."""

import json
from pathlib import Path
from typing import Any

from rulewheel.errors import BadInputError
from rulewheel.ids import content_id
from rulewheel.text.decode import decode
from rulewheel_app.repo.checkout import PACKS_FOLDER

FORMAT = 1
LARGEST = 8 * 1024 * 1024
MODES = ("off", "shadow", "enforced")
Fields = dict[str, Any]


def read_taken(file: str) -> Fields:
    """Its file's name is its `name`. Raises BadInputError."""
    name = (place := Path(file)).stem
    path = f"{PACKS_FOLDER}/{name}.json"
    if place.is_symlink() or place.parent.is_symlink() or not place.is_file():
        raise BadInputError(f"{path} is not a regular file")
    with place.open("rb") as stream:
        return taken_in(name, stream.read(LARGEST))


def taken_in(name: str, data: bytes) -> Fields:
    path = f"{PACKS_FOLDER}/{name}.json"
    try:
        pack = dict(json.loads(decode(data)))
        if (number := pack["format"]) == FORMAT:
            if pack["digest"] != content_id(pack["rules"]):
                raise ValueError("its rules are not those that were approved")
            if not all(pack["modes"][rule["id"]] in MODES for rule in pack["rules"]):
                raise ValueError(f"a rule's mode must be one of {', '.join(MODES)}")
    except (BadInputError, ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInputError(
            f"{path} is damaged: {cause}. Restore it from git, or remove the pack and add it again."
        ) from error
    if number != FORMAT:
        raise BadInputError(f"{path} has format {number}, which needs a newer Rulewheel")
    return pack | {"name": name}


def rules_of(pack: Fields, off_too: bool = False) -> list[Fields]:
    """As a bundle has them. What a pack's author enforces does not count: the project decides."""
    modes = pack["modes"]
    return [
        _with_mode(rule, pack, modes[rule["id"]])
        for rule in pack["rules"]
        if off_too or modes[rule["id"]] != "off"
    ]


def _with_mode(rule: Fields, pack: Fields, mode: str) -> Fields:
    check = rule.get("check")
    enforced = mode == "enforced" and isinstance(check, dict) and check.get("kind") != "guidance"
    return rule | {
        "pack": pack["name"],
        "switched_off": mode == "off",
        "proposal_id": rule["id"],
        "revision": 1,
        "maturity": "stable" if enforced else "experimental",
        "shadow": not enforced,
        "blocks": enforced and rule.get("severity") != "LOW",
    }
