"""What a rule must pass before it is offered, whoever wrote it and by whichever way it came."""

import re
from collections.abc import Mapping

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.scope import compile_scope
from rulewheel.checks.written_scope import as_meant
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError
from rulewheel.learning.synthesis.backtest import example_cases, lingering
from rulewheel.publication.mask_literals import MASK
from rulewheel.text.redaction import REDACTED

_NO_GLOB = re.compile(r"!?(?:None|null|undefined|\[\]|(?:.*/)?\.\.(?:/.*)?|(?:~|[A-Za-z]:)[/\\].*)")


def validate_content(content: RuleContent) -> None:
    """Only that it can run."""
    content.check.validate()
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
        _require_sound(new, old.check)
    if (new.check, new.examples) != (old.check, old.examples):
        _require_examples(new, old.check)
    return new


def _require_sound(content: RuleContent, earlier: Check) -> None:
    try:
        content.check.require_sound(earlier, has_examples=bool(content.examples))
    except BadInputError as error:
        if REDACTED not in str(error):
            raise
        raise BadInputError(
            f"{error}. What looked like a secret was taken out of it, since a rule is public"
        ) from error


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


def _require_examples(content: RuleContent, earlier: Check) -> None:
    check = content.check
    if not check.reads_files:
        return
    cases = list(zip(content.examples, example_cases(content), strict=True))
    for example, case in (pair for pair in cases if pair[0].path is None):
        if not check.find(case.before):
            raise BadInputError(f"the check misses its own example: `{example.wrong[:200]}`")
        if lingering(check, case):
            raise BadInputError(f"the check flags its corrected example: `{example.right[:200]}`")
    # A learned example is a few lines with their literals masked, so it may prove nothing.
    telling = [
        case
        for example, case in cases
        if example.path and example.wrong.strip()
        if not (check.reads_literals and MASK in example.wrong)
        if earlier.find(case.before) or not case.before.syntax_errors
    ]
    if telling and not any(check.find(case.before) for case in telling):
        raise BadInputError(f"the check misses its own example: `{telling[0].before.text[:200]}`")
