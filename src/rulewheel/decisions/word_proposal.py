"""A reader's wording of a proposal that came from edits. The back-test picks the check."""

from dataclasses import asdict, replace

from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.proposals import AnalysisType, Proposal
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError
from rulewheel.ids import content_id
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.reading.answers import Answer, one_line
from rulewheel.learning.reading.tasks import Task
from rulewheel.learning.synthesis.backtest import holds, reproduces
from rulewheel.learning.validity import with_changes
from rulewheel.text.redaction import redact

_MOST_EXAMPLES = 8


def id_of_task(project: str, proposal: Proposal) -> str:
    return content_id("task", project, proposal.digest)


def task_on_edits(project: str, proposal: Proposal, lesson: Lesson) -> Task:
    """It holds only what a rule may publish."""
    content = proposal.draft.content
    shown = content.model_copy(update={"examples": lesson.examples(_MOST_EXAMPLES)})
    draft, backtest = lesson.published(content), proposal.draft.backtest
    return Task(
        id=id_of_task(project, proposal),
        kind="edits",
        proposal_id=proposal.id,
        draft={
            "statement": draft.statement,
            "language": lesson.language,
            "check": asdict(draft.check),
            "backtest": backtest.summary() if backtest else None,
        },
        edits=tuple(one.model_dump(exclude_none=True) for one in lesson.published(shown).examples),
    )


def worded(proposal: Proposal, lesson: Lesson, answer: Answer) -> RuleContent | None:
    """A person's edits stand. Raises BadInputError."""
    if not answer.lessons:
        return None
    given, content = answer.lessons[0], proposal.draft.content
    if answer.lessons[1:] or not given.statement:
        raise BadInputError("a task of edits takes one lesson, with its `statement`")
    changes: dict[str, object] = {"statement": one_line(given.statement)}
    changes["rationale"] = redact(given.rationale) or content.rationale
    if given.check and given.check.runs and proposal.draft.analysis_type is AnalysisType.NEW_RULE:
        changes["check"] = _better_check(proposal, lesson, given.check)
    kept = {name: value for name, value in changes.items() if name not in proposal.edited_fields}
    return lesson.published(content.model_copy(update=kept))


def _better_check(proposal: Proposal, lesson: Lesson, check: Check) -> Check:
    """More hits in accepted code do not count against it, or no wider check could ever win."""
    content, before = proposal.draft.content, proposal.draft.backtest
    if not isinstance(check, CodeCheck):
        raise BadInputError("a task of edits takes a check of the kind `code`")
    with_changes(content.model_copy(update={"examples": ()}), {"check": _without_fixes(check)})
    if not all(reproduces(check, case) for case in lesson.cases):
        check = _without_fixes(check)
    changed = content.model_copy(update={"check": check})
    after = lesson.backtest(changed)
    if after is None or not holds(after):
        return content.check
    if (trial := lesson.try_out(changed)) and trial.refutes(check, after):
        return content.check
    return check if before is None or after.caught >= before.caught else content.check


def _without_fixes(check: CodeCheck) -> CodeCheck:
    return CodeCheck(
        tuple(replace(rule, fix=None, imports=()) for rule in check.rules),
        tuple(replace(phrase, fix=None) for phrase in check.phrases),
    )
