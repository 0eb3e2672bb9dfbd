"""Compiling the rules into the parts of an `Index`. This runs once for each change of a bundle."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from rulewheel.actions.other_forms import forms_of
from rulewheel.checks.code.prefilter import kind_of, needs_of
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.scope import compile_scope
from rulewheel.errors import BadInputError
from rulewheel.levels.compose import compose
from rulewheel.syntax.languages import EXTENSIONS, HOSTS, RARE_EXTENSIONS, family_of
from rulewheel_app.hooks.rules.active import active_check
from rulewheel_app.hooks.rules.bundles import (
    approved_at,
    bundles_in,
    pack_rules_in,
    rules_in,
    trusted_digests_of,
)
from rulewheel_app.local.private_files import Json, read_json
from rulewheel_app.local.rule_files import RuleFiles
from rulewheel_app.local.trusted_rewrites import rewrite_digest

# One way in which a check matches: its ast-grep rule as JSON, if it has one; the words and the
# choices of `checks.code.prefilter`; and the kind of node, if nothing outside that node counts.
Shape = tuple[str | None, tuple[str, ...], tuple[tuple[str, ...], ...], str | None]

_LOOKS_AROUND = re.compile(r'"(?:inside|follows|precedes|nthChild|range|matches)":')
_LONGEST_LINE = 400
_SCOPES_SHOWN = 3


def compiled(files: RuleFiles, note: Callable[[str], None]) -> Json:
    placed = compose(
        _usable(rules_in(bundles_in(files, note)), note),
        _usable(pack_rules_in(files, note), note),
        _usable(read_json(files.personal).get("rules", ()), note),
        lambda pair: pair[0] | {"check": pair[1]},
        files.is_trusted(),
    )
    usable = [
        (one.rule[0] | {"scope": one.scope, "level": one.level}, one.rule[1])
        for one in placed
        if one.in_force
    ]
    trusted = trusted_digests_of(files)
    checks = [check for _, check in usable]
    rules: list[Json] = [
        rule | {"trusted": rewrite_digest(check) in trusted} for rule, check in usable
    ]
    scopes: defaultdict[tuple[str, ...], list[int]] = defaultdict(list, {(): []})
    for number, rule in enumerate(rules):
        scopes[tuple(rule.get("scope", ()))].append(number)
    commands = [(n, *check.swap) for n, check in enumerate(checks) if check.swap]
    # A syntax rule concerns only the files of its language, whatever its scope.
    by_syntax = {n for n, c in enumerate(checks) if c.syntax_rules and not c.needed_texts}
    conduct = [
        (n, own) for n, c in enumerate(checks) if (own := c.conduct(rules[n].get("scope", ())))
    ]
    earlier = (p for _, own in conduct for p in (*own["needs"], *own["since"], *own["when"]))
    return {
        "ids": [rule["id"] for rule in rules],
        "conflicts": [one.conflict for one in placed if one.conflict],
        "rules": [json.dumps(rule | {"examples": rule.get("examples", [])[:1]}) for rule in rules],
        "lines": [_line(rule, check) for rule, check in usable],
        "everywhere": [number for number in scopes[()] if number not in by_syntax],
        "by_syntax": by_syntax,
        "commands": sorted(commands, key=lambda each: approved_at(rules[each[0]])),
        "forms": {n: forms for n, old, new in commands if (forms := forms_of(old, new))},
        "conduct": conduct,
        "looks_back": any(own["needs"] for _, own in conduct),
        "marked": list({p["mark"]: p for p in earlier if "mark" in p}.values()),
        "scopes": [(compile_scope(scope), numbers) for scope, numbers in scopes.items()],
        "hosts": {suffix: [(n, EXTENSIONS[n][0]) for n in own] for suffix, own in HOSTS.items()},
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
            active.check.validate()
            compile_scope(active.scope)
            approved_at(rule)
            list(map(dict, rule.get("examples", ())))
        except (BadInputError, ValueError, KeyError, TypeError, AttributeError) as error:
            note(f"rule {rule['id']} is left out: {error}")
        else:
            yield rule, Guidance() if active.check.flags_everything else active.check


def _line(rule: Json, check: Check) -> str:
    """One line, so that no rule's text can pass for anything but a rule."""
    line = rule["statement"][:_LONGEST_LINE]
    if check.swap and check.swap[1] not in line:
        line += " (`{1}`, not `{0}`)".format(*check.swap)
    if scope := rule.get("scope"):
        line += f" (in {', '.join(scope[:_SCOPES_SHOWN])}{', …' * (len(scope) > _SCOPES_SHOWN)})"
    if rule["level"] == "personal":
        line += " (the user's own rule: where the project says otherwise, follow the project)"
    return " ".join(f"[{rule['id'][:8]}] {rule.get('modality', 'SHOULD')}: {line}".split())


def _shapes(check: Check, language: str) -> list[Shape]:
    if not check.reads(language or None):
        return []
    shapes: list[Shape] = [(None, texts, (), None) for texts in check.needed_texts]
    for each in check.syntax_rules:
        if family_of(each.language) == family_of(language):
            needs = needs_of(each.rule, language)
            words = sorted((word.decode() for word in needs.words), key=len, reverse=True)
            # Such a rule can start to match a node far from the edit.
            config = json.dumps({"rule": each.rule, "constraints": each.constraints})
            kind = None if _LOOKS_AROUND.search(config) else kind_of(each.rule, language)
            shapes.append((config, tuple(words), tuple(map(tuple, needs.choices)), kind))
    return shapes
