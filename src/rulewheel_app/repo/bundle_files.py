"""The files of a committed bundle as plain values, so that the hook can read them too.

`rules.json` names the format and the project. Each rule has a file of its own, so that two
branches never touch the same one to add a rule. Formats 1 and 2 hold the rules in `rules.json`.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from rulewheel.checks.kinds.table import class_of
from rulewheel.errors import BadInputError
from rulewheel.personal_names import PERSONAL_MARK
from rulewheel.text.decode import decode
from rulewheel_app.repo.checkout import BUNDLE_FILE, RULES_FOLDER

FORMAT = 3
RULE_NAME = re.compile(r"(\w[\w.-]{0,99})\.ya?ml", re.IGNORECASE | re.ASCII)
_LARGEST_RULE = 1024 * 1024
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})( |\r?$)", re.MULTILINE)
# What a rule that a person writes by hand may leave out.
_UNSAID = {
    "check": {"kind": "guidance"},
    "maturity": "experimental",
    "revision": 1,
    "approved_at": "1970-01-01T00:00:00Z",
}
_COUNTS = ("revision", "moves", "restores", "retired", "position")
_TIMES = ("approved_at", "revised_at", "paused_until")
# The hook validates no further, and a slip in one of these would make a rule block more.
_CHOICES = {
    "maturity": ("experimental", "stable", "proven"),
    "modality": ("MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"),
    "severity": ("LOW", "MEDIUM", "HIGH", "CRITICAL"),
}
FIELDS = {
    *(*_UNSAID, *_COUNTS, *_CHOICES, *_TIMES),
    *("id", "proposal_id", "statement", "scope", "rationale", "examples", "written_in"),
    *("evidence", "prompt", "shadow", "blocks", "inherited"),
}
Fields = dict[str, Any]


def rule_path(rule_id: str) -> str:
    if not RULE_NAME.fullmatch(name := f"{rule_id}.yaml"):
        raise BadInputError(f"the id of rule {json.dumps(rule_id)} cannot be a file's name")
    return f"{RULES_FOLDER}/{name}"


def rule_files_in(top: str, note: Callable[[str], None] | None = None) -> dict[str, bytes]:
    """By path. A link could lead to any file of this machine: it is refused, or else noted."""
    folder, found = Path(top, RULES_FOLDER), {}
    for file in sorted(folder.iterdir()) if folder.is_dir() else ():
        path = f"{RULES_FOLDER}/{file.name}"
        if file.suffix.lower() not in (".yaml", ".yml") or file.name.startswith("."):
            continue
        if file.is_file() and not (folder.is_symlink() or file.is_symlink()):
            with file.open("rb") as stream:
                found[path] = stream.read(_LARGEST_RULE + 1)
        elif note:
            note(f"{path} is not a regular file")
        else:
            raise BadInputError(f"{path} is not a regular file")
    return found


def bundle_fields(
    head: bytes, rule_files: Mapping[str, bytes], note: Callable[[str], None] | None = None
) -> Fields:
    """As format 2 would hold them. Raises BadInputError, but with `note` leaves a bad rule out."""
    try:
        bundle = json.loads(_text(BUNDLE_FILE, head))
        number = bundle["format"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = error if isinstance(error, ValueError) else "it names no format"
        raise damaged(BUNDLE_FILE, cause) from error
    if isinstance(number, int) and number > FORMAT:
        raise BadInputError(f"{BUNDLE_FILE} has format {number}, which needs a newer Rulewheel")
    if number != FORMAT:
        return dict(bundle)
    by_id: dict[str, Fields] = {}
    for path, data in rule_files.items():
        try:
            if (id_ := (rule := rule_fields(path, data))["id"]).startswith(PERSONAL_MARK):
                raise BadInputError(
                    f"{path} needs another name: {PERSONAL_MARK} is for personal rules"
                )
            if by_id.setdefault(id_, rule) is not rule:
                raise BadInputError(f"{path} is a second file for rule {id_}: rename or delete one")
        except BadInputError as error:
            if note is None:
                raise
            note(str(error))
    rules = [one for one in by_id.values() if "retired" not in one]
    positions = [bundle.get("position", 0), *(rule.get("position", 0) for rule in rules)]
    return dict(bundle) | {
        "format": 2,
        "position": max(one for one in (0, *positions) if isinstance(one, int)),
        "rules": rules,
        "retired": {id_: one["retired"] for id_, one in by_id.items() if "retired" in one},
    }


def rule_fields(path: str, data: bytes) -> Fields:
    """Its name is its id. That of a retired rule says only how often it has been `retired`."""
    if not (name := RULE_NAME.fullmatch(path.rpartition("/")[2])):
        raise BadInputError(f"{path} must be named with plain letters, digits and hyphens")
    written = json.loads(_as_json(path, data))
    rule = _UNSAID | {"proposal_id": name[1]} | written | {"id": name[1]}
    if not all(type(rule.get(one, 0)) is int for one in _COUNTS):
        raise damaged(path, f"each of {', '.join(_COUNTS)} must be a whole number")
    _require_known(path, rule, FIELDS)
    if isinstance(check := rule["check"], dict) and "kind" in check:
        try:
            kind = class_of(str(check["kind"]))
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
        _require_known(path, check, kind.__dataclass_fields__)
    for field in rule.keys() & _CHOICES:
        spelt = {choice.lower(): choice for choice in _CHOICES[field]}
        if not (choice := spelt.get(str(rule[field]).lower().replace(" ", "_"))):
            raise damaged(path, f"{field} must be one of {', '.join(_CHOICES[field])}")
        rule[field] = choice
    if not isinstance(rule.get("scope", []), list):
        raise damaged(path, "scope must be a list of globs, such as [src/**]")
    for time in rule.keys() & _TIMES:
        try:
            at = datetime.fromisoformat(rule[time])
        except (ValueError, TypeError) as error:
            raise damaged(path, f"{time} must be a time, such as 2027-01-31T12:00:00Z") from error
        rule[time] = at.replace(tzinfo=at.tzinfo or UTC).isoformat()
    shadow = rule["maturity"] == "experimental"
    runs = not (isinstance(check, dict) and check.get("kind") == "guidance")
    return dict(rule, shadow=shadow, blocks=runs and not shadow and rule.get("severity") != "LOW")


def damaged(path: str, cause: object) -> BadInputError:
    return BadInputError(f"{path} is damaged: {cause}. Mend it, or restore it from git.")


def _require_known(path: str, given: Fields, known: Collection[str]) -> None:
    """With a misspelt field, a rule would quietly do more or less than its author meant."""
    if unknown := sorted(name for name in given if name not in known):
        from difflib import get_close_matches  # slow to load

        near = get_close_matches(unknown[0].lower(), known, 1)
        hint = "".join(f", or `{one}` misspelt" for one in near)
        raise damaged(path, f"`{unknown[0]}` is no field{hint}")


@lru_cache(maxsize=8192)
def _as_json(path: str, data: bytes) -> str:
    """A command reads the bundle several times, and few files have changed since."""
    from rulewheel.text.yaml_text import yaml_documents  # slow to load

    if len(data) > _LARGEST_RULE:
        raise BadInputError(f"{path} must be under {_LARGEST_RULE // 1024:,} KiB")
    documents = yaml_documents(_text(path, data), path, _LARGEST_RULE)
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise damaged(path, "it must hold one rule, in lines of the form `name: value`")
    given = {str(name): value for name, value in documents[0].items() if value is not None}
    return json.dumps(given, default=str, skipkeys=True)


def _text(path: str, data: bytes) -> str:
    try:
        text = decode(data)
    except BadInputError as error:
        raise damaged(path, error) from error
    if _CONFLICT.search(text):
        raise BadInputError(f"{path} has a merge conflict. `rulewheel sync --merge` settles it.")
    return text
