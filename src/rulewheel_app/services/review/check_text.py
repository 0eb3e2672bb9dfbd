"""A check as YAML that a person can read and edit."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from rulewheel.checks.conduct.episodes import episode_in_words
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.kinds.table import KINDS, no_such_kind
from rulewheel.domain.rules import AnyCheck
from rulewheel.domain.values import cause_in_words
from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.text import yaml_text

LONGEST_CHECK = 64 * 1024
_TYPE_NAME = re.compile(r"[A-Z[]|^(?:str|bool|int)$")


def check_as_text(check: Check) -> str:
    fields: dict[str, Any] = {"kind": check.kind} | _given(asdict(check))
    for name in fields.keys() & {"rules", "phrases"}:
        fields[name] = [_given(matcher) for matcher in fields[name]]
    return yaml.safe_dump(
        json.loads(json.dumps(fields)), sort_keys=False, allow_unicode=True, width=96
    ).rstrip()


def episode_lines(check: Check) -> list[str]:
    """They are committed with the rule, so nothing of them is left out."""
    kinds = zip(("Stops", "Allows"), check.episodes, strict=True)
    return [f"{verb}: {episode_in_words(one)}" for verb, episodes in kinds for one in episodes]


def check_in(text: str) -> Check:
    documents = yaml_documents(text, "the check") or [{"kind": "guidance"}]
    check = _check_of(documents[0])
    if len(documents) > 1:
        raise WrongCallError("the check must be one YAML document")
    _require_known_fields(asdict(check), documents[0])
    return check


def _check_of(written: object) -> Check:
    if not (isinstance(written, dict) and written.get("kind")):
        kinds = ", ".join(KINDS)
        raise WrongCallError(
            f"the check needs a line such as `kind: forbid`. The kinds are {kinds}"
        )
    if (kind := str(written["kind"])) not in KINDS:
        raise WrongCallError(no_such_kind(kind[:40]))
    try:
        check: Check = TypeAdapter(AnyCheck).validate_python(written)
    except ValidationError as error:
        causes: dict[str, str] = {}
        for problem in error.errors(include_input=False):
            causes.setdefault(_place(problem["loc"][1:], written), cause_in_words(problem))
        said = "; ".join(f"`{place}` {cause}" for place, cause in list(causes.items())[:3])
        raise WrongCallError(f"the check cannot be read: {said}") from error
    return check


def _place(steps: Sequence[int | str], written: Any) -> str:
    """As it was written, without the names of the types that were tried there."""
    place = ""
    for step in steps:
        if isinstance(step, int) and isinstance(written, list):
            place, written = f"{place}[{step + 1}]", written[step]
        elif isinstance(written, dict) and (step in written or not _TYPE_NAME.search(str(step))):
            place, written = f"{place}.{step}", written.get(step)
    return place.removeprefix(".")


def yaml_documents(text: str, name: str) -> list[Any]:
    try:
        return yaml_text.yaml_documents(text, name, LONGEST_CHECK)
    except BadInputError as error:
        raise WrongCallError(str(error)) from error


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    """An empty fix deletes what was matched, so it stays."""
    return {name: value for name, value in fields.items() if value or (name, value) == ("fix", "")}


def _require_known_fields(read: dict[str, Any], written: dict[str, Any]) -> None:
    matchers = [
        pair
        for name in read.keys() & {"rules", "phrases"}
        for pair in zip(read[name], written.get(name, ()), strict=True)
    ]
    for known, given in [(read, written), *matchers]:
        if unknown := sorted(map(str, given.keys() - known.keys())):
            raise WrongCallError(
                f"the check has an unknown field, `{unknown[0]}`, which may be misspelt. "
                f"The fields there are {', '.join(known)}"
            )
