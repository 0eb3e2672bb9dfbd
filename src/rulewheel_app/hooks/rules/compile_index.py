"""Compiling the rules into the parts of an `Index`. This runs once for each change of a bundle."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from pathspec import RegexPattern

from rulewheel.checks.find_hits import validate_check
from rulewheel.checks.kinds import Check, CodeCheck, CommandCheck
from rulewheel.checks.prefilter import kind_of, needs_of
from rulewheel.checks.scope import compile_scope
from rulewheel.errors import BadInputError
from rulewheel.syntax.languages import EXTENSIONS, RARE_EXTENSIONS, family_of
from rulewheel_app.hooks.rules.active import active_check
from rulewheel_app.hooks.rules.bundles import approved_at

if TYPE_CHECKING:
    from rulewheel_app.hooks.rules.index import Glob, Shape
    from rulewheel_app.local.private_files import Json

_LOOKS_AROUND = re.compile(r'"(?:inside|follows|precedes|nthChild|range|matches)":')
_LONGEST_LINE = 400
_SCOPES_SHOWN = 3


def compiled(rules: Sequence[Json], note: Callable[[str], None]) -> Json:
    usable = list(_usable(rules, note))
    checks = [check for _, check in usable]
    rules = [rule for rule, _ in usable]
    scopes: defaultdict[tuple[str, ...], list[int]] = defaultdict(list, {(): []})
    for number, rule in enumerate(rules):
        scopes[tuple(rule.get("scope", ()))].append(number)
    commands = [
        (n, c.command, c.rewrite) for n, c in enumerate(checks) if isinstance(c, CommandCheck)
    ]
    # A syntax rule concerns only the files of its language, whatever its scope.
    by_syntax = {n for n, c in enumerate(checks) if isinstance(c, CodeCheck) and not c.phrases}
    return {
        "ids": [rule["id"] for rule in rules],
        "rules": [json.dumps(rule | {"examples": rule.get("examples", [])[:1]}) for rule in rules],
        "lines": [_line(rule, check) for rule, check in usable],
        "everywhere": [number for number in scopes[()] if number not in by_syntax],
        "by_syntax": by_syntax,
        "commands": sorted(commands, key=lambda each: approved_at(rules[each[0]])),
        "scopes": [
            (_globs(scope) if scope else None, numbers) for scope, numbers in scopes.items()
        ],
        "rare": set(RARE_EXTENSIONS),
        "languages": {suffix: name for name, own in EXTENSIONS.items() for suffix in own},
        **{
            f"checks:{language}": [
                (n, shapes)
                for n, check in enumerate(checks)
                if (shapes := _shapes(check, language))
            ]
            for language in ("", *EXTENSIONS)
        },
    }


def _usable(rules: Sequence[Json], note: Callable[[str], None]) -> Iterator[tuple[Json, Check]]:
    """One rule that cannot run must not take the others with it."""
    for rule in rules:
        try:
            active = active_check(rule)
            validate_check(active.check)
            compile_scope(active.scope)
        except (BadInputError, KeyError, TypeError, AttributeError) as error:
            note(f"rule {rule['id']} is left out: {error}")
        else:
            yield rule, active.check


def _line(rule: Json, check: Check) -> str:
    """One line, so that no rule's text can pass for anything but a rule."""
    line = rule["statement"][:_LONGEST_LINE]
    if isinstance(check, CommandCheck) and check.rewrite not in line:
        line += f" (`{check.rewrite}`, not `{check.command}`)"
    if scope := rule.get("scope"):
        line += f" (in {', '.join(scope[:_SCOPES_SHOWN])}{', …' * (len(scope) > _SCOPES_SHOWN)})"
    return " ".join(f"[{rule['id'][:8]}] {rule.get('modality', 'SHOULD')}: {line}".split())


def _globs(scope: tuple[str, ...]) -> list[Glob]:
    globs = []
    for pattern in compile_scope(scope).patterns:
        if isinstance(pattern, RegexPattern) and pattern.regex and pattern.include is not None:
            glob = str(pattern.pattern).removeprefix("!")
            literals = () if re.search(r"[\[\\]", glob) else re.findall(r"[^*?/\s]+", glob)
            globs.append((tuple(literals), str(pattern.regex.pattern), pattern.include))
    return globs


def _shapes(check: Check, language: str) -> list[Shape]:
    if isinstance(check, CommandCheck):
        return [(None, tuple(check.command.split()), (), None)] if language == "bash" else []
    if not isinstance(check, CodeCheck):
        return []
    shapes: list[Shape] = [(None, (phrase.text,), (), None) for phrase in check.phrases]
    for place, each in enumerate(check.rules):
        if family_of(each.language) == family_of(language):
            needs = needs_of(each.rule, language)
            words = sorted((word.decode() for word in needs.words), key=len, reverse=True)
            # Such a rule can start to match a node far from the edit.
            looks_around = _LOOKS_AROUND.search(json.dumps([each.rule, each.constraints]))
            kind = None if looks_around else kind_of(each.rule, language)
            shapes.append((place, tuple(words), tuple(map(tuple, needs.choices)), kind))
    return shapes
