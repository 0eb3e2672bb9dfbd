"""What a rule must pass before it is offered, whoever wrote it and by whichever way it came."""

import json
import re
from collections.abc import Mapping

from rulewheel.checks.breadth import flags_a_whole_kind
from rulewheel.checks.find_hits import find_hits, validate_check
from rulewheel.checks.fixes.make_fix import METAVARIABLE
from rulewheel.checks.kinds import Check, CodeCheck, Guidance, SyntaxRule
from rulewheel.checks.scope import compile_scope
from rulewheel.checks.written_scope import as_meant
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError
from rulewheel.learning.synthesis.backtest import example_cases, lingering
from rulewheel.learning.synthesis.patterns import SURROUNDINGS
from rulewheel.publication.mask_literals import MASK
from rulewheel.syntax.source import Source
from rulewheel.text.redaction import REDACTED

# A pattern may also be a statement's head, or a clause, without the rest.
_COMPLETIONS = (
    "{};",
    "{} _",
    "{} {{}}",
    "{}\nend",
    "{}\ndef _(): _",
    "{}\nclass _ {{}}",
    "try: _\n{}",
    "try: _\n{} _",
    "if _: _\n{}",
    "try {{}} {}",
    "_ {{ {} }}",
    "_ {{ {}; }}",
)
_NO_GLOB = re.compile(r"!?(?:None|null|undefined|\[\]|(?:.*/)?\.\.(?:/.*)?|(?:~|[A-Za-z]:)[/\\].*)")


def validate_content(content: RuleContent) -> None:
    """Only that it can run."""
    validate_check(content.check)
    compile_scope(content.scope)


def as_proposed(content: RuleContent) -> RuleContent:
    """A new rule, with its scope as it was meant."""
    blank = content.model_copy(update={"check": Guidance(), "scope": ()})
    return with_changes(blank, {"check": content.check, "scope": content.scope})


def with_changes(old: RuleContent, changes: Mapping[str, object]) -> RuleContent:
    """Only what changes is judged, so a rule that has a fault can still be reworded."""
    new = old.model_copy(update=changes)
    if "scope" in changes:
        new = new.model_copy(update={"scope": _scope(old.scope, new.scope)})
    validate_content(new)
    if new.check != old.check:
        if REDACTED in repr(new.check) and REDACTED not in repr(old.check):
            raise BadInputError(
                "the check holds what looks like a secret, and a rule is public. "
                "Write a wildcard such as $VALUE in its place"
            )
        for rule in _syntax_rules(new.check):
            if rule not in _syntax_rules(old.check):
                require_sound(rule, has_examples=bool(new.examples))
        _require_examples(new, old.check)
    return new


def require_sound(rule: SyntaxRule, has_examples: bool) -> None:
    """ast-grep can read some patterns that are not code, as examples may show."""
    pattern = rule.rule.get("pattern")
    if isinstance(pattern, str) and not (
        (has_examples and _is_balanced(pattern)) or _parses(pattern, rule.language)
    ):
        raise BadInputError(
            f"the pattern `{pattern}` is not whole {rule.language} code. "
            "Close its brackets, and write $$$ARGS for any arguments"
        )
    if flags_a_whole_kind(rule):
        raise BadInputError(
            "the check names nothing in particular, so it would flag ordinary code everywhere. "
            "Spell out the function, keyword or operator that makes the mistake"
        )
    captured = METAVARIABLE.findall(json.dumps([rule.rule, rule.constraints]))
    for name in METAVARIABLE.findall(rule.fix or ""):
        # In these two, a name after a dollar sign may be the language's own variable.
        if name not in captured and rule.language not in ("bash", "php"):
            raise BadInputError(f"the fix uses ${name}, which the pattern does not capture")


def _syntax_rules(check: Check) -> tuple[SyntaxRule, ...]:
    return check.rules if isinstance(check, CodeCheck) else ()


def _scope(old: tuple[str, ...], written: tuple[str, ...]) -> tuple[str, ...]:
    scope = as_meant(written)
    if wrong := next((glob for glob in scope if _NO_GLOB.fullmatch(glob)), None):
        raise BadInputError(
            f"the scope `{wrong}` is no path within the repository. "
            "Write a glob from its top, such as `src/**`, or `**` for everywhere"
        )
    # Exclusions alone would mean "everywhere else", which is wider than what they were taken from.
    only_excludes = scope and all(glob.startswith("!") for glob in scope)
    return as_meant((*old, *scope)) if only_excludes else scope


def _is_balanced(pattern: str) -> bool:
    return all(pattern.count(left) == pattern.count(right) for left, right in ("()", "[]", "{}"))


def _parses(pattern: str, language: str) -> bool:
    # `$$$` stands for a name, or for nothing.
    named = pattern if language in ("bash", "php") else pattern.replace("$", "v")
    emptied = re.sub(r"\$\$\$\w*", "", pattern).replace("$", "v")
    return any(
        not Source(f"{place.format(code)}\n", language).syntax_errors
        for code in (named, emptied)
        for place in (*SURROUNDINGS, *_COMPLETIONS)
    )


def _require_examples(content: RuleContent, earlier: Check) -> None:
    check = content.check
    if isinstance(check, Guidance):
        return
    cases = list(zip(content.examples, example_cases(content), strict=True))
    for example, case in (pair for pair in cases if pair[0].path is None):
        if not find_hits(check, case.before):
            raise BadInputError(f"the check misses its own example: `{example.wrong[:200]}`")
        if lingering(check, case):
            raise BadInputError(f"the check flags its corrected example: `{example.right[:200]}`")
    # A learned example is a few lines with their literals masked, so it may prove nothing.
    reads_text = isinstance(check, CodeCheck) and (
        check.phrases or re.search(r"""regex|\\"|'""", json.dumps([r.rule for r in check.rules]))
    )
    telling = [
        case
        for example, case in cases
        if example.path and example.wrong.strip() and not (reads_text and MASK in example.wrong)
        if find_hits(earlier, case.before) or not case.before.syntax_errors
    ]
    if telling and not any(find_hits(check, case.before) for case in telling):
        raise BadInputError(f"the check misses its own example: `{telling[0].before.text[:200]}`")
