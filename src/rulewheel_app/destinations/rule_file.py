"""One rule as a file that a reviewer can read, and a person can edit."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from rulewheel.checks.kinds.table import no_such_kind
from rulewheel.checks.scope import compile_scope
from rulewheel.domain.rules import Maturity
from rulewheel.domain.values import explain
from rulewheel.errors import BadInputError
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.markdown import one_line
from rulewheel_app.repo.bundle_files import damaged, rule_fields

_SAID = ("statement", "modality", "severity", "scope", "rationale", "check", "examples")
_STANDING = ("maturity", "paused_until")
# They follow from the rest, or hold only on one machine.
_LEFT_OUT = {"id", "shadow", "blocks", "inherited"}


def rule_text(rule: BundledRule) -> str:
    from rulewheel.text.yaml_text import as_yaml  # slow to load

    fields = rule.model_dump(mode="json", exclude_defaults=True, exclude=_LEFT_OUT)
    fields |= {"modality": rule.modality, "severity": rule.severity}
    if rule.shadow != (rule.maturity is Maturity.EXPERIMENTAL):  # an older bundle said both
        fields["maturity"] = Maturity.EXPERIMENTAL if rule.shadow else Maturity.STABLE
    fields["check"] = {"kind": rule.check.kind} | fields["check"]
    said = {name: fields.pop(name) for name in (*_SAID, *_STANDING) if name in fields}
    does = "".join(filter(str.isprintable, one_line(rule.check.explanation())))
    heading = f"# {does}\n" if does else ""
    return f"{heading}{as_yaml(said)}\n# Rulewheel keeps what follows.\n{as_yaml(fields)}"


def retired_text(times: int) -> str:
    """The file stays, or git would take the next new rule for this one under another name."""
    return f"# This stays, so that no clone brings the rule back.\nretired: {times}\n"


def rule_in(path: str, data: bytes) -> BundledRule:
    """The file's name is the rule's id. Raises BadInputError."""
    return rule_from(path, rule_fields(path, data))


def rule_from(path: str, fields: Mapping[str, Any]) -> BundledRule:
    try:
        rule = BundledRule.model_validate(fields)
        rule.check.validate()
        compile_scope(rule.scope)
    except ValidationError as error:
        if (first := error.errors()[0])["type"] == "union_tag_invalid":
            raise BadInputError(f"{path}: {no_such_kind(first['ctx']['tag'])}") from error
        raise damaged(path, explain(error)) from error
    except BadInputError as error:
        raise damaged(path, f"rule {fields['id']}: {error}") from error
    return rule
