"""A rule's check, in the forms that the ast-grep command takes.

That command is stricter than its library, and one rule that it refuses stops the whole scan.
"""

import json
import re
from dataclasses import replace
from typing import Any

from rulewheel.checks.code.syntax_rule import SyntaxRule, matching_nodes
from rulewheel.checks.fixes.make_fix import RUN_END, RUN_START
from rulewheel.domain.rules import RuleContent
from rulewheel.syntax.languages import EXTENSIONS, family_of
from rulewheel.syntax.source import Source

_METAVARIABLE = re.compile(r"\$+([A-Z_][A-Z0-9_]*)")
# What ast-grep puts for `$` before it parses a pattern, where that is not `µ`.
_VARIABLE_SIGNS = {"bash": "$", "java": "$", "javascript": "$", "solidity": "$", "css": "_"}


def patterns_of(content: RuleContent) -> list[SyntaxRule]:
    """One for each shape and dialect. None for a check that has no such form."""
    paths = [*(example.path or "" for example in content.examples), *content.scope]
    shapes = content.check.for_scanner(paths)
    dialects = [
        replace(shape, language=language)
        for shape in shapes
        for language in EXTENSIONS
        if family_of(language) == family_of(shape.language)
    ]
    fixed = (replace(shape, fix=_usable_fix(shape)) for shape in dialects if shape.is_valid)
    return [kinded for shape in fixed if (kinded := _with_kinds(shape, content))]


def flags(pattern: SyntaxRule, text: str) -> bool:
    return bool(matching_nodes(pattern, Source(text, pattern.language)))


def _with_kinds(shape: SyntaxRule, content: RuleContent) -> SyntaxRule | None:
    """The command refuses a rule that could match any kind of node. The examples show which."""
    if _names_kinds(shape.rule, shape.language):
        return shape
    sources = (Source(example.wrong, shape.language) for example in content.examples)
    kinds = {node.kind() for source in sources for node in matching_nodes(shape, source)}
    limit = {"any": [{"kind": kind} for kind in sorted(kinds)]}
    kinded = replace(shape, rule={"all": [limit, shape.rule]})
    return kinded if kinds and kinded.is_valid else None


def _names_kinds(rule: dict[str, Any], language: str) -> bool:
    pattern = rule.get("pattern") or {}
    pattern = {"context": pattern} if isinstance(pattern, str) else pattern
    return bool(
        rule.get("kind")
        or pattern.get("selector") not in (None, "ERROR")
        or (pattern and not pattern.get("selector") and _has_kind(pattern["context"], language))
        or any(_names_kinds(part, language) for part in rule.get("all") or ())
        or (rule.get("any") and all(_names_kinds(part, language) for part in rule["any"]))
    )


def _has_kind(pattern: str, language: str) -> bool:
    """Not if it is one variable, or if the innermost node that holds it all did not parse."""
    if _METAVARIABLE.fullmatch(pattern.strip()):
        return False
    sign = _VARIABLE_SIGNS.get(family_of(language), "µ")
    text = re.sub(r"\$\$\$|\$+(?=[A-Z_])", lambda found: sign * len(found[0]), pattern)
    node = Source(text, language).root
    if language == "dart" and node.find(kind="ERROR"):  # its grammar cannot read the sign
        return False
    while len(parts := [child for child in node.children() if child.text()]) == 1:
        node = parts[0]
    return node.kind() != "ERROR" and not (node.is_leaf() and node.text().startswith(sign))


def _usable_fix(shape: SyntaxRule) -> str | None:
    """ast-grep adds no import, replaces only one node, and refuses an uncaptured variable."""
    variables = _METAVARIABLE.findall(json.dumps(shape.rule))
    if shape.fix is None or shape.imports or {RUN_START, RUN_END}.intersection(variables):
        return None
    # The library does not look at a fix, but refuses a constraint for the same reason.
    used = {name: {"regex": ""} for name in _METAVARIABLE.findall(shape.fix)}
    return shape.fix if replace(shape, constraints=used | shape.constraints).is_valid else None
