"""Drafts that change an existing rule."""

from pathlib import PurePosixPath

from rulewheel.checks.scope import in_scope
from rulewheel.domain.proposals import AnalysisType, Draft
from rulewheel.domain.rules import Modality, Rule, RuleContent
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.drafting.new_rules import (
    against_repository,
    escaped_glob,
    globs_for,
    synthesize,
)
from rulewheel.learning.drafting.statements import code
from rulewheel.learning.synthesis.backtest import holds

_FOR_EXAMPLE = " For example, "
_KEEPS_HAPPENING = " This keeps being missed: check it before you finish."
_MOST_EXAMPLES = 5
_MOST_FOLDERS = 3
_LONGEST_STATEMENT = 700


def draft_widening(rule: Rule, outside: Lesson) -> Draft:
    """Add the folders where the mistake turned up, or the whole language if they are many."""
    scope = rule.content.scope
    paths = sorted({member.path for member in outside.members if member.path})
    sorts = list(dict.fromkeys(glob for path in paths for glob in globs_for(path)))
    folders = {PurePosixPath(path).parent.as_posix() for path in paths}
    tops = sorted(f for f in folders if not any(f.startswith(f"{other}/") for other in folders))
    by_folder = any("/" in glob for glob in scope) and len(tops) <= _MOST_FOLDERS
    added = [f"{escaped_glob(top)}/**/{sort}" for top in tops for sort in sorts]
    if not (by_folder and all(in_scope(tuple(added), path) for path in paths)):
        added = sorts
    # A scope of exclusions alone starts from everywhere, and must go on doing so.
    start = ("*",) if all(glob.startswith("!") for glob in scope) else ()
    kept = [glob for glob in scope if glob not in added]
    content = rule.content.model_copy(update={"scope": (*start, *kept, *added)})
    return _revision(AnalysisType.ADJUST_SCOPE, rule, content, outside)


def draft_improvement(rule: Rule, recent: Lesson, whole: Lesson) -> Draft | str:
    """Mend the check if it missed them. If it did not, the words must have failed."""
    content = _with_wider_check(rule.content, whole)
    if content is None:
        if not any(member.occurred_at > rule.revised_at for member in recent.members):
            return "the corrections are older than the rule, and no better check was found"
        content = _more_concrete(rule.content, recent)
    if content == rule.content:
        return "the rule already says all that the evidence shows"
    examples = tuple(
        dict.fromkeys([*(recent.examples(2) if recent.cases else ()), *content.examples])
    )
    rationale = f"{rule.content.rationale[:3000]} Since then: {recent.rationale().lower()}".strip()
    update = {"examples": examples[:_MOST_EXAMPLES], "rationale": rationale}
    return _revision(AnalysisType.IMPROVE_EXISTING, rule, content.model_copy(update=update), whole)


def _with_wider_check(content: RuleContent, lesson: Lesson) -> RuleContent | None:
    if content.check.watches_conduct:  # a check of code would take its place, not widen it
        return None
    before = lesson.backtest(content)
    if not lesson.cases or (before and before.caught == before.originals):
        return None
    statement, found, _ = synthesize(lesson)
    if found is None or against_repository(lesson, found):
        return None
    check = found.added_to(content.check)
    wider = content.model_copy(update={"statement": statement, "check": check})
    after = lesson.backtest(wider)
    gains = after is not None and holds(after) and after.caught > (before.caught if before else 0)
    return wider if gains else None


def _more_concrete(content: RuleContent, lesson: Lesson) -> RuleContent:
    statement = content.statement.partition(_FOR_EXAMPLE)[0].removesuffix(_KEEPS_HAPPENING)
    edit = lesson.typical()[0]
    if not lesson.cases:
        addition = _KEEPS_HAPPENING
    elif edit.wrong.strip() and edit.right.strip():
        addition = f"{_FOR_EXAMPLE}write {code(edit.right)}, not {code(edit.wrong)}."
    else:
        verb = "leave out" if edit.wrong.strip() else "add"
        addition = f"{_FOR_EXAMPLE}{verb} {code(edit.wrong.strip() or edit.right)}."
    firm = content.modality if content.modality is Modality.MUST_NOT else Modality.MUST
    statement += addition * (len(statement) <= _LONGEST_STATEMENT)
    return content.model_copy(update={"statement": statement, "modality": firm})


def _revision(kind: AnalysisType, rule: Rule, content: RuleContent, lesson: Lesson) -> Draft:
    backtest = lesson.backtest(content)
    return Draft.on(rule, kind, content=content, backtest=backtest, confidence=lesson.confidence)
