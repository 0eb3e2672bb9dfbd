"""A rule's check, in the forms that the ast-grep command takes.

That command is stricter than its library, and one rule that it refuses stops the whole scan.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rulewheel.checks.find_hits import find_hits, matching_nodes, validate_check
from rulewheel.checks.fixes.make_fix import RUN_END, RUN_START
from rulewheel.checks.kinds import CodeCheck, CommandCheck, Phrase, SyntaxRule
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError
from rulewheel.syntax.languages import EXTENSIONS, family_of, language_of
from rulewheel.syntax.source import Source

_METAVARIABLE = re.compile(r"\$+([A-Z_][A-Z0-9_]*)")
_PREFIXES = r"^((\w+=\S*|sudo|env|exec|nohup|time|command)\s+)*"
# What ast-grep puts for `$` before it parses a pattern, where that is not `µ`.
_VARIABLE_SIGNS = {"bash": "$", "java": "$", "javascript": "$", "solidity": "$", "css": "_"}
# For a literal whose rule names no language.
_COMMON_LANGUAGES = ("go", "java", "javascript", "python", "ruby", "rust")


def patterns_of(content: RuleContent) -> list[SyntaxRule]:
    """One for each shape and dialect. None for a check that has no such form."""
    check = content.check
    if isinstance(check, CommandCheck):
        return [_for_command(check)]
    if not isinstance(check, CodeCheck):
        return []
    shapes = [*check.rules, *(s for p in check.phrases for s in _for_phrase(p, content))]
    dialects = [
        replace(shape, language=language)
        for shape in shapes
        for language in EXTENSIONS
        if family_of(language) == family_of(shape.language)
    ]
    fixed = (replace(shape, fix=_usable_fix(shape)) for shape in dialects if _is_valid(shape))
    return [kinded for shape in fixed if (kinded := _with_kinds(shape, content))]


def flags(pattern: SyntaxRule, text: str) -> bool:
    return bool(find_hits(CodeCheck((pattern,)), Source(text, pattern.language)))


def _for_command(check: CommandCheck) -> SyntaxRule:
    def starting(words: str) -> str:
        # Not re.escape, some of whose escapes Rust's engine refuses.
        escaped = (re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", word) for word in words.split())
        return _PREFIXES + r"\s+".join(escaped) + r"(\s|$)"

    rule: dict[str, Any] = {"kind": "command", "regex": starting(check.command)}
    if len(check.rewrite.split()) > len(check.command.split()):
        rule["not"] = {"regex": starting(check.rewrite)}
    return SyntaxRule("bash", rule)


def _for_phrase(phrase: Phrase, content: RuleContent) -> Iterator[SyntaxRule]:
    """A literal is a pattern in each language in which it is one piece of code."""
    if phrase.within != "code" or "$" in phrase.text or phrase.text in (phrase.fix or ""):
        return
    paths = [*(example.path or "" for example in content.examples), *content.scope]
    named = [path for path in paths if re.search(r"\.\w+$", path) and not path.startswith("!")]
    families = {family_of(found) for path in named if (found := language_of(path))}
    for language in sorted(families) if named else _COMMON_LANGUAGES:
        shape = SyntaxRule(language, {"pattern": phrase.text}, fix=phrase.fix)
        parses = Source(f"{phrase.text};", language).root.find(kind="ERROR") is None
        if parses and _is_valid(shape) and flags(shape, f"{phrase.text};"):
            yield shape


def _with_kinds(shape: SyntaxRule, content: RuleContent) -> SyntaxRule | None:
    """The command refuses a rule that could match any kind of node. The examples show which."""
    if _names_kinds(shape.rule, shape.language):
        return shape
    sources = (Source(example.wrong, shape.language) for example in content.examples)
    kinds = {node.kind() for source in sources for node in matching_nodes(shape, source)}
    limit = {"any": [{"kind": kind} for kind in sorted(kinds)]}
    kinded = replace(shape, rule={"all": [limit, shape.rule]})
    return kinded if kinds and _is_valid(kinded) else None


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
    return shape.fix if _is_valid(replace(shape, constraints=used | shape.constraints)) else None


def _is_valid(shape: SyntaxRule) -> bool:
    try:
        validate_check(CodeCheck((shape,)))
    except BadInputError:
        return False
    return True
