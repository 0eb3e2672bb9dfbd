"""Drafts that make a rule flag less: none of its true findings may be lost."""

import math
from collections.abc import Sequence

from rulewheel.domain.proposals import AnalysisType, Backtest, Draft
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.learning.synthesis.exclusions import Flag, JudgedFinding, exclusions, flags_of

_MOST_EXCLUSIONS = 3
# That an exclusion would spare every true finding and take only false ones by luck.
_MOST_CHANCE = 0.05
_LONGEST_RATIONALE = 3500


def draft_narrowing(rule: Rule, judged: Sequence[JudgedFinding]) -> Draft | None:
    """None unless what the false findings share accounts for half of them."""
    content = rule.content
    flags = [flag for flag in flags_of(content, judged) if flag.raised_by(content)]
    true, false = [f for f in flags if f.correct], [f for f in flags if not f.correct]
    words: list[str] = []
    left, doubt = false, 0.0
    while left and len(words) < _MOST_EXCLUSIONS:
        options = [
            (len(rest), option.cost, number, option, rest)
            for number, option in enumerate(exclusions(content, true, left))
            if len(rest := [f for f in left if f.raised_by(option.content)]) < len(left) - 1
            and (option.usual or _chance(len(true), len(left), len(rest)) <= _MOST_CHANCE)
            and all(flag.raised_by(option.content) for flag in option.to_keep(true))
        ]
        if not options:
            break
        *_, best, rest = min(options)
        doubt += min(_MOST_CHANCE, _chance(len(true), len(left), len(rest)))
        content, left = best.content, rest
        words.append(best.words)
    if 2 * len(left) > len(false) or not words:
        return None
    why = f"Narrowed after false findings: it leaves out {' and '.join(words)}."
    rationale = f"{content.rationale[:_LONGEST_RATIONALE]} {why[:400]}".strip()
    narrowed = content.model_copy(update={"rationale": rationale})
    # Another check cannot be tried on a finding whose code was not stored.
    tested = [flag for flag in flags if flag.source or content.check == rule.content.check]
    return _draft(AnalysisType.IMPROVE_EXISTING, rule, narrowed, tested, 1 - doubt)


def draft_retirement(rule: Rule, judged: Sequence[JudgedFinding]) -> Draft:
    flags = flags_of(rule.content, judged)
    false = sum(not one.correct for one in judged) / len(judged)
    return _draft(AnalysisType.RETIRE_RULE, rule, rule.content, flags, false)


def _chance(true: int, false: int, left: int) -> float:
    return math.comb(false, false - left) / math.comb(true + false, false - left)


def _draft(
    kind: AnalysisType, rule: Rule, content: RuleContent, flags: Sequence[Flag], confidence: float
) -> Draft:
    true, false = (
        [flag.raised_by(content) for flag in flags if flag.correct is correct and not flag.example]
        for correct in (True, False)
    )
    backtest = Backtest(
        **dict.fromkeys(("corrected_flagged", "fixed"), 0),
        **dict.fromkeys(("accepted_files", "accepted_files_hit", "accepted_hits"), 0),
        originals=len(true),
        caught=sum(true),
        false_findings=len(false),
        false_findings_flagged=sum(false),
    )
    return Draft.on(rule, kind, content=content, backtest=backtest, confidence=round(confidence, 2))
