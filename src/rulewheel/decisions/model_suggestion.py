"""What is taken from a model's suggestion."""

from dataclasses import replace

from rulewheel.checks.code.soundness import require_sound
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.model_ports import Brief, Suggestion
from rulewheel.domain.proposals import AnalysisType, Proposal
from rulewheel.errors import BadInputError
from rulewheel.events.decisions import ProposalReworded
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.synthesis.backtest import holds, reproduces
from rulewheel.text.redaction import redact

_WORDED = ("statement", "modality", "severity", "rationale")
_MOST_EXAMPLES = 8


def brief_for(proposal: Proposal, lesson: Lesson) -> Brief:
    content = proposal.draft.content
    shown = content.model_copy(update={"examples": lesson.examples(_MOST_EXAMPLES)})
    evidence = lesson.published(shown).examples
    return Brief(draft=lesson.published(content), language=lesson.language, evidence=evidence)


def decide_wording(
    proposal: Proposal, lesson: Lesson, suggestion: Suggestion, writer: str
) -> ProposalReworded:
    """A person's edits stand, and so does the built-in check unless the model's does better."""
    words = {"statement": " ".join(redact(suggestion.statement).split())}
    words["rationale"] = redact(suggestion.rationale)
    changes = {name: words.get(name, getattr(suggestion, name)) for name in _WORDED}
    if proposal.draft.analysis_type is AnalysisType.NEW_RULE:
        changes["check"] = _better_check(proposal, lesson, suggestion)
    kept = {name: value for name, value in changes.items() if name not in proposal.edited_fields}
    content = proposal.draft.content.model_copy(update=kept)
    update = {"content": content, "backtest": lesson.backtest(content), "worded_by": writer}
    draft = proposal.draft.model_copy(update=update)
    return ProposalReworded(proposal=proposal.model_copy(update={"draft": draft}))


def _better_check(proposal: Proposal, lesson: Lesson, suggestion: Suggestion) -> Check:
    content, before = proposal.draft.content, proposal.draft.backtest
    if not suggestion.pattern or lesson.language is None:
        return content.check
    fix = suggestion.fix and redact(suggestion.fix)
    rule = SyntaxRule(lesson.language, {"pattern": redact(suggestion.pattern)}, fix=fix or None)
    try:
        rule.validate()
        require_sound(replace(rule, fix=None), has_examples=True)
    except BadInputError:
        return content.check
    if not all(reproduces(CodeCheck((rule,)), case) for case in lesson.cases):
        rule = replace(rule, fix=None)
    check = CodeCheck((rule,))
    after = lesson.backtest(content.model_copy(update={"check": check}))
    if after is None or not holds(after):
        return content.check
    trial = lesson.try_out(content.model_copy(update={"check": check}))
    if trial and trial.refutes(check, after):
        return content.check
    scores = [(b.caught, -b.accepted_hits, b.fixed) for b in (before, after) if b]
    return check if before is None or scores[1] > scores[0] else content.check
