"""Whether an ast-grep rule says so little that it flags ordinary code everywhere."""

import re
from typing import Any

from rulewheel.checks.code.syntax_rule import METAVARIABLE, SyntaxRule, pattern_of
from rulewheel.syntax.kinds import is_block, is_comment, is_number, is_string

_VARIABLE = re.compile(r"\$+(?:[A-Z_][A-Z0-9_]*)?")
# Anything, a string, a call, a member, an index or an assignment, with nothing named in it.
_EVERYDAY_SHAPE = re.compile(r"""(?:(?:f?["'`]_["'`]|_)(?:\._|\((?:_,?)*\)|\[_\])*=?)+;?""")
_EVERYDAY_KIND = re.compile(
    r"(?:\w+_)?identifier|template_string|string_(?:content|fragment)"
    r"|call(?:_expression)?|method_invocation|attribute|(?:member|selector|field)_expression"
    r"|argument(?:s|_list)|keyword_argument|pair|assignment(?:_expression)?|expression_statement"
    r"|variable_declarator|function_(?:definition|declaration)"
)
# A quote, a way to open a string that interpolates, or what matches any text.
_EMPTY_REGEX = re.compile(r"""\^?(?:[fF$\\]*(?:\[["'`]+\]|["'`]))?(?:\.[*+]?)?\$?""")
_RELATIONS = ("has", "inside", "follows", "precedes")


def flags_a_whole_kind(rule: SyntaxRule) -> bool:
    """Such as every string, or every call."""
    return not any(map(_singles_out, [rule.rule, *rule.constraints.values()]))


def _singles_out(rule: dict[str, Any]) -> bool:
    kind, regex = rule.get("kind"), rule.get("regex")
    parts = [*rule.get("all", ()), *(rule[name] for name in _RELATIONS if name in rule)]
    options = rule.get("any", ())
    return bool(
        (kind and not _is_everyday(kind))
        or (regex and not _EMPTY_REGEX.fullmatch(regex))
        # An f-string is everyday code. One that lacks something is not.
        or ("not" in rule and _singles_out(rule["not"].get("has", {})))
        or _spells_something(pattern_of(rule) or "_")
        or _ties_two_places(rule)
        or any(map(_singles_out, parts))
        or (options and all(map(_singles_out, options)))
    )


def _ties_two_places(rule: dict[str, Any]) -> bool:
    """What it captures is sought elsewhere too, as with a name that nothing uses."""
    parts = [rule, *rule.get("all", ())]
    captured = {name for part in parts for name in METAVARIABLE.findall(pattern_of(part) or "")}
    others = [(part.get("not", {}) | part).get(name) for part in parts for name in _RELATIONS]
    return not captured.isdisjoint(METAVARIABLE.findall(str(others)))


def _is_everyday(kind: str) -> bool:
    plain = is_string(kind) or is_number(kind) or is_block(kind) or is_comment(kind)
    return plain or _EVERYDAY_KIND.fullmatch(kind) is not None


def _spells_something(pattern: str) -> bool:
    names = [name for name in _VARIABLE.findall(pattern) if name.strip("$_")]
    shape = "".join(_VARIABLE.sub("_", pattern).split())
    return len(set(names)) < len(names) or not _EVERYDAY_SHAPE.fullmatch(shape)
