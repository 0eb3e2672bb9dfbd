"""Carrying the personal rules to another machine, as one file."""

import json

from pydantic import ConfigDict, Field

from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.ids import content_id
from rulewheel.learning.comparing.conflicts import conflict
from rulewheel.learning.validity import as_proposed
from rulewheel.text.decode import decode
from rulewheel.text.yaml_text import as_yaml, yaml_documents
from rulewheel_app.services.personal.approve import adopt
from rulewheel_app.services.personal.portable import portable
from rulewheel_app.services.review.incoming_rules import Incoming, IncomingRule, tried_here
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID, counted

LARGEST_FILE = 8 * 1024 * 1024
_FORMAT = 1


class _Carried(RuleContent):
    model_config = ConfigDict(extra="forbid")

    enforced: bool = False


class _File(Value):
    personal_rules: int = Field(description="The format.")
    rules: tuple[_Carried, ...] = Field(max_length=1000)


def exported(personal: Workspace) -> tuple[str, int]:
    """The file's text, and how many rules it has. It holds no evidence and no findings."""
    with personal.reading() as state:
        rules = [
            portable(rule.content).model_dump(mode="json") | {"enforced": not rule.shadow}
            for rule in state.rules.by_id().values()
        ]
    return as_yaml({"personal_rules": _FORMAT, "rules": rules}), len(rules)


def preview_import(personal: Workspace, here: Workspace, name: str, data: bytes) -> Incoming:
    """The rules are tried on the repository of `here`. One that was retired stays retired."""
    with personal.reading() as state:
        known = list(state.rules.by_id(retired_too=True).values())
        drafts = [state.proposals.get(rule.proposal_id) for rule in known]
    had = [portable(r.content) for r in known] + [p.draft.content for p in drafts if p]
    rules = []
    for number, carried in enumerate(_read(name, data), 1):
        try:
            content = as_proposed(portable(carried))
        except BadInputError as error:
            raise BadInputError(f"{name}, rule {number}: {error}") from error
        if content in had:
            continue
        had.append(content)
        clashes = [
            f"Your rule {rule.id[:SHORT_ID]} {clash}: {rule.content.statement}"
            for rule in known
            if not rule.retired_at and (clash := conflict(content, rule.content))
        ]
        given = {"change": "new", "mode": "enforced" if carried.enforced else "shadow"}
        rules.append(IncomingRule.model_validate(dict(content) | given | {"conflicts": clashes}))
    digest = content_id([rule.model_dump(mode="json") for rule in rules]) if rules else ""
    summary = f"{name} has {counted(len(rules), 'rule')} that this machine has never had."
    return Incoming(summary=summary, digest=digest, rules=tried_here(here, rules))


def take(personal: Workspace, incoming: Incoming) -> None:
    for rule in incoming.rules:
        adopt(personal, portable(rule), enforce=rule.mode == "enforced")


def _read(name: str, data: bytes) -> tuple[_Carried, ...]:
    documents = yaml_documents(decode(data), name, LARGEST_FILE)
    if not (len(documents) == 1 and isinstance(documents[0], dict)):
        raise BadInputError(f"{name} is not a file that `rulewheel personal export` wrote")
    if isinstance(number := documents[0].get("personal_rules"), int) and number != _FORMAT:
        raise BadInputError(f"{name} has format {number}, which needs a newer Rulewheel")
    with invalid_as(BadInputError, f"{name} cannot be used: "):
        return _File.model_validate_json(json.dumps(documents[0], default=str, skipkeys=True)).rules
