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


def class_of(kind: str) -> type[Check]:
    if kind not in KINDS:
        raise BadInputError(f"a check of the kind {kind!r} needs a newer Rulewheel")
    found: type[Check] = getattr(import_module(f"{__package__}.{kind}"), KINDS[kind])
    return found


def check_from(data: Mapping[str, Any]) -> Check:
    return class_of(data["kind"]).from_json(data)
