"""The edits of words that no reader has read yet: the plain reader's lessons come first."""

import re

from rulewheel.checks.kinds.forbid import Forbid
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.corrections import Directive, Remark
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import Example, Modality, RuleContent
from rulewheel.language.lasting_rules import rules_in
from rulewheel.language.words import sentences
from rulewheel.learning.drafting.spoken_rules import as_sentence, preference_check
from rulewheel.learning.reading.plain_reader import checks_in, is_qualified
from rulewheel.learning.splitting.lesson_edits import lesson_edit, unread_edit
from rulewheel.learning.splitting.spoken_edits import spoken_edits
from rulewheel.learning.synthesis.backtest import backtest_examples, holds

_PAIR = r"(?i)(?:always )?use `([^`]+)`,? (?:not|never|instead of|rather than) `([^`]+)`\.?"


def remark_edits(remark: Remark, last_command: str | None, outright: bool) -> list[Edit]:
    spoken = spoken_edits(remark, last_command, outright)
    if any(edit.form == "preference" for edit in spoken):
        return spoken
    # In a chat, "don't touch X" most often speaks of the task in hand.
    lasts = outright or bool(rules_in(sentences(remark.text)))
    found = checks_in(remark.text)
    lessons = [lesson_edit(said, _rule(said, check), lasts) for said, check in found]
    others = [
        e for e in spoken if not any(s in e.right or e.right.rstrip(".!") in s for s, _ in found)
    ]
    return lessons + [edit for edit in others if edit.standing] if lessons else spoken


def directive_edits(directive: Directive) -> list[Edit]:
    """One that gives no check gives no proposal: the agent reads it where it stands."""
    found = checks_in(directive.text, directive.under)
    rules = [(said, _rule(said, check, directive.scope)) for said, check in found]
    edits = [lesson_edit(said, rule) for said, rule in rules or _pair(directive)]
    return edits or [unread_edit(directive.text)]


def _rule(said: str, check: Check, scope: tuple[str, ...] = ()) -> RuleContent:
    forbids = isinstance(check, Forbid) and not check.ask and "always" not in said.lower()
    modality = Modality.MUST_NOT if forbids else Modality.MUST
    statement = as_sentence(re.sub(r"(?i)^(?:(?:please|also|and|so) )+", "", said))
    return RuleContent(statement=statement, modality=modality, scope=scope, check=check)


def _pair(directive: Directive) -> list[tuple[str, RuleContent]]:
    said = directive.text.replace("**", "").strip("-* \n")
    if is_qualified(directive.under) or not (found := re.fullmatch(_PAIR, said)):
        return []
    right, wrong = found.groups()
    check = preference_check(wrong, right, "", explicit=False)
    if not check.runs or len(right) > len(wrong) + 200:
        return []
    example = {"examples": (Example(wrong=wrong, right=right),)}
    rule = _rule(said, check, directive.scope).model_copy(update=example)
    result = backtest_examples(rule)
    return [(said, rule)] if result is None or holds(result) else []
