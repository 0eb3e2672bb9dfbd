"""A check as YAML that a person can read and edit."""

import json
from dataclasses import asdict
from typing import Any

import yaml
from pydantic import TypeAdapter

from rulewheel.checks.conduct.episodes import episode_in_words
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.rules import AnyCheck
from rulewheel.domain.values import invalid_as
from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.text import yaml_text

LONGEST_CHECK = 64 * 1024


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
    with invalid_as(WrongCallError, "the check cannot be read: "):
        check: Check = TypeAdapter(AnyCheck).validate_python(documents[0])
    if len(documents) > 1:
        raise WrongCallError("the check must be one YAML document")
    _require_known_fields(asdict(check), documents[0])
    return check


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
