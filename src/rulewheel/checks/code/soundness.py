"""What an ast-grep rule must pass before it is offered, beyond being able to run."""

import json
import re

from rulewheel.checks.code.breadth import flags_a_whole_kind
from rulewheel.checks.code.syntax_rule import METAVARIABLE, SyntaxRule
from rulewheel.errors import BadInputError
from rulewheel.syntax.source import Source

# Much code parses as what it is only inside other code. These fit most grammars.
SURROUNDINGS = (
    "{}",
    "func _() {{ {} }}",
    "class _ {{ {} }}",
    "class _ {{ void _() {{ {}; }} }}",
    "fn _() {{ {}; }}",
    "_({})",
    "_ = {{ {} }}",
    "var _ {}",
    "let _: {};",
    "<?php {};",
)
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
