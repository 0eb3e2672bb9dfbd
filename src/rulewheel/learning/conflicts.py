"""Rules and proposals that cannot both be followed."""

from rulewheel.checks.kinds import CodeCheck, Guidance
from rulewheel.corrections import Remark
from rulewheel.learning.clustering.similarity import contradicts
from rulewheel.learning.speech import spoken_edit
from rulewheel.learning.synthesis.backtesting import backtest_examples
from rulewheel.rules import Example, RuleContent
from rulewheel.syntax.languages import family_of, language_of


def conflict(one: RuleContent, other: RuleContent) -> str | None:
    """How `other` stands against `one`, if it does."""
    ours, theirs = _spoken_pairs(one), _spoken_pairs(other)
    if any((right, wrong) in theirs for wrong, right in ours):
        return "asks for the opposite"
    if any(wrong == w and right != r for wrong, right in ours for w, r in theirs):
        return "replaces the same thing with something else"
    if _flags_the_cure(other, one):
        return "flags what this one asks for"
    if _flags_the_cure(one, other):
        return "asks for what this one flags"
    if isinstance(one.check, Guidance) and isinstance(other.check, Guidance):
        said = [spoken_edit(Remark(text=content.statement)).features for content in (one, other)]
        if contradicts(*said):
            return "says the opposite"
    return None


def _spoken_pairs(content: RuleContent) -> set[tuple[str, str]]:
    return {(e.wrong.lower(), e.right.lower()) for e in content.examples if e.path is None}


def _flags_the_cure(flagger: RuleContent, curer: RuleContent) -> bool:
    """Its check passes every one of the other's mistakes, and flags every correction."""
    check = flagger.check
    families = (
        {family_of(r.language) for r in check.rules} if isinstance(check, CodeCheck) else set()
    )
    undone = tuple(
        Example(wrong=example.right, right=example.wrong)
        for example in curer.examples
        if not families or family_of(language_of(example.path or "") or "") in families
    )
    result = backtest_examples(flagger.model_copy(update={"examples": undone}))
    return result is not None and result.caught == result.originals and not result.corrected_flagged
