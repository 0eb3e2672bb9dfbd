"""The kinds of check. Each is loaded when it is first needed."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from rulewheel.checks.kinds.protocol import Check
from rulewheel.errors import BadInputError

# By the name of its file, which is also its `kind`: its class.
KINDS = {
    "code": "CodeCheck",
    "command": "CommandCheck",
    "forbid": "Forbid",
    "guidance": "Guidance",
    "require": "Require",
}


def no_such_kind(kind: str) -> str:
    from difflib import get_close_matches  # slow to load

    if near := get_close_matches(kind.lower(), KINDS, 1):
        return f"{kind!r} is no kind of check. Did you mean `{near[0]}`?"
    return f"{kind!r} is no kind of check. Use one of {', '.join(KINDS)}, or a newer Rulewheel"


def class_of(kind: str) -> type[Check]:
    if kind not in KINDS:
        raise BadInputError(no_such_kind(str(kind)))
    found: type[Check] = getattr(import_module(f"{__package__}.{kind}"), KINDS[kind])
    return found


def check_from(data: Mapping[str, Any]) -> Check:
    return class_of(data["kind"]).from_json(data)
