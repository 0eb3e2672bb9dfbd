"""The drafts of a cluster whose lesson a reader has worded."""

from collections.abc import Sequence

from rulewheel.decisions.quotations import BLANK
from rulewheel.domain.corrections import Directive
from rulewheel.domain.edits import Edit
from rulewheel.domain.proposals import AnalysisType, Draft
from rulewheel.domain.rules import Rule, RuleContent, WrittenLine
from rulewheel.learning.drafting.lessons import Lesson, sample_of

_UNLESS_LASTING = 0.9


def best_of(edits: Sequence[Edit]) -> Edit | None:
    """The last that revises the lesson. Else one with a check, a reader's, and the first."""
    ranked = [
        ((bool(edit.revises) * number, content.check.runs, edit.reader is not None, -number), edit)
        for number, edit in enumerate(edits, 1)
        if (content := edit.taught) and content != BLANK
    ]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def draft_taught(lesson: Lesson) -> Draft | str:
    best = best_of(lesson.edits)
    if not (best and best.taught):
        return "its words were forgotten"
    lines = _lines(lesson)
    history = "" if lines else lesson.rationale()
    rationale = f"{best.taught.rationale[:3000]} {history}".strip()
    content = best.taught.model_copy(update={"rationale": rationale, "written_in": lines})
    return Draft(
        content=content,
        backtest=lesson.backtest(content),
        confidence=1 if any(edit.standing for edit in lesson.edits) else _UNLESS_LASTING,
        worded_by=best.reader,
    )


def draft_revision(rule: Rule, lesson: Lesson) -> Draft | str:
    """What a reader would change, and the line that now says it."""
    # One that was made on an earlier revision would undo what a person has changed since.
    best = best_of([edit for edit in lesson.edits if edit.revises == rule.revision])
    old = rule.content
    lines = _lines(lesson)
    elsewhere = [one for one in old.written_in if one.path not in {new.path for new in lines}]
    content = best.taught if best and best.taught else old
    content = content.model_copy(update={"written_in": (*elsewhere, *lines)})
    if content == old:
        return "the rule already says so"
    kind = AnalysisType.ADJUST_SCOPE if _only_moves(old, content) else AnalysisType.IMPROVE_EXISTING
    backtest, reader = lesson.backtest(content), best.reader if best else None
    return Draft.on(rule, kind, content=content, backtest=backtest, confidence=1, worded_by=reader)


def _only_moves(old: RuleContent, new: RuleContent) -> bool:
    return old.scope != new.scope and old.check == new.check


def _lines(lesson: Lesson) -> tuple[WrittenLine, ...]:
    return tuple(
        WrittenLine(id=member.correction_id, path=content.path, line=content.line)
        for member, (_, content) in zip(sample_of(lesson.members), lesson.sample, strict=True)
        if isinstance(content, Directive)
    )
