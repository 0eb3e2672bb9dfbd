"""The built-in draft of a rule that people said rather than showed."""

import re

from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.corrections import Preference
from rulewheel.domain.rules import Modality, RuleContent, Severity
from rulewheel.learning.clustering.remark_words import topics
from rulewheel.learning.correction_types import CorrectionType, of_pair
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.drafting.program_substitutes import substitute
from rulewheel.learning.drafting.statements import code
from rulewheel.learning.synthesis.backtest import backtest_examples, holds

_LONGEST_TERM = 80
_CHATTER = r"(?i)^(?:(?:no|nope|ok|again)[,.!]+ |please )+"


def draft_spoken(lesson: Lesson) -> RuleContent:
    if lesson.edits[0].form == "remark":
        return _from_remarks(lesson)
    example = lesson.examples()[0]
    kinds = [c.correction_type for _, c in lesson.sample if isinstance(c, Preference)]
    kind = next(filter(None, reversed(kinds)), "").lower().replace("_", "-").replace(" ", "-")
    content = RuleContent(
        statement=_preference_statement(example.wrong, example.right, kind),
        modality=Modality.INFO if kind.startswith("fact") else Modality.MUST,
        rationale=lesson.rationale(),
        examples=(example,),
        check=preference_check(example.wrong, example.right, kind, explicit=bool(kinds)),
    )
    result = backtest_examples(content)
    if result is None or holds(result):
        return content
    reason = f"the literal check failed its back-test: it {result.summary()}"
    return content.model_copy(update={"check": Guidance(reason)})


def against_remarks(lesson: Lesson) -> str | None:
    """Why they are worth no proposal, if they are not. People say "no, undo that" every day."""
    if any(edit.standing for edit in lesson.edits):
        return None
    if not all(topics(edit.features) for edit in lesson.edits):
        return "the remarks do not say what they object to"
    if all(edit.right.endswith(("?", "？")) for edit in lesson.edits):
        return "the remarks are questions, and ask for nothing"
    return None


def as_sentence(text: str) -> str:
    first = text.partition(" ")[0].rstrip(",:")
    # A name such as `os.path` keeps its case.
    start = text[:1].upper() if first.replace("'", "").replace("’", "").isalpha() else text[:1]
    sentence = f"{start}{text[1:]}".rstrip(".!")
    return sentence if sentence.endswith(("?", "。", "！", "？")) else f"{sentence}."


def _preference_statement(wrong: str, right: str, kind: str) -> str:
    new, old = (" ".join(text.split()).rstrip(".")[:400] for text in (right, wrong))
    if kind.startswith("fact"):
        return f"Correct: {new}. Not: {old}."
    if kind.startswith("workflow") or (
        not kind.startswith(("tool", "code")) and len(new.split()) > 4
    ):
        return f"{as_sentence(new).removesuffix('.')}, instead of: {old}."
    is_prose = " " in new + old and (new + old).replace(" ", "").isalpha()
    if is_prose and not (kind or of_pair(old, new)):
        return f"Use {new} instead of {old}."
    return f"Use {code(right)} instead of {code(wrong)}."


def preference_check(wrong: str, right: str, kind: str, explicit: bool) -> Check:
    if "\n" in wrong + right or len(wrong) > _LONGEST_TERM or not (wrong.split() and right.split()):
        return Guidance("the pair is too long to match literally")
    shown = None if kind else of_pair(wrong, right)
    if kind.startswith("tool") or shown is CorrectionType.TOOL:
        if rewrite := right if explicit else substitute(wrong, right):
            return CommandCheck(wrong, rewrite)
        return Guidance("the two programs take different arguments")
    if kind.startswith(("code", "naming")):
        return CodeCheck(phrases=(Phrase(wrong, right),))
    if shown:
        # No fix, since `pathlib` does not stand where `os.path` stood.
        return CodeCheck(phrases=(Phrase(wrong),))
    return Guidance("its words could be prose as well as a command or code")


def _from_remarks(lesson: Lesson) -> RuleContent:
    typical = min(lesson.typical(), key=lambda edit: (not edit.standing, edit.right[-1] in "?？"))
    statement = as_sentence(re.sub(_CHATTER, "", typical.right))
    statement = re.sub(r"^Don['’]?t\b", "Do not", statement)
    forbids = re.match(r"(Do not|Never|No|Stop|Avoid)\b", statement)
    return RuleContent(
        statement=statement,
        modality=Modality.MUST_NOT if forbids else Modality.SHOULD,
        severity=Severity.MEDIUM,
        rationale=lesson.rationale(),
        check=Guidance("it was said, and no code shows it"),
    )
