"""A rule's health, and what about it needs a person."""

import re
from datetime import datetime
from statistics import fmean

from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value
from rulewheel.measures.standing import ACTIVITY_DAYS, Bar, Standing

_FRESH_DAYS, _STALE_DAYS = 30, 365
_FULL_ACTIVITY = 10
_FEWEST_WORDS, _MOST_WORDS = 3, 40
_HEDGE = re.compile(
    r"\b(?:appropriate(?:ly)?|proper(?:ly)?|reasonabl[ey]|generally|usually|maybe|etc|try to|"
    r"(?:if|where|when) (?:possible|needed|necessary)|as needed)\b",
    re.IGNORECASE,
)


class Health(Value):
    """Each part is from 0 to 1, and the score is their mean. One that is unknown is left out."""

    score: int
    completeness: float
    clarity: float
    effectiveness: float | None
    freshness: float
    activity: float
    engagement: float


def health_of(standing: Standing, last_tended: datetime | None) -> Health:
    """`last_tended` is when a person last decided anything about the rule."""
    rule = standing.rule
    parts = {
        "completeness": _completeness(rule.content, standing.is_guidance),
        "clarity": _clarity(rule.content.statement),
        "effectiveness": _effectiveness(standing),
        "freshness": _decayed(rule.revised_at, standing.at),
        "activity": min(1, (standing.evaluations + standing.deliveries) / _FULL_ACTIVITY),
        "engagement": _decayed(last_tended or rule.approved_at, standing.at),
    }
    score = round(100 * fmean(part for part in parts.values() if part is not None))
    rounded = {name: part and round(part, 2) for name, part in parts.items()}
    return Health.model_validate(rounded | {"score": score})


def concerns_of(standing: Standing, bar: Bar, min_corrections: int) -> list[str]:
    concerns, false = [], standing.false_findings
    if false >= min_corrections and (standing.false_positive_rate or 0) > bar.demote_rate:
        concerns.append(f"noisy: {false} of {standing.judgements} judged findings were false")
    if count := len(standing.recurrences):
        concerns.append(f"recurring: corrected {count} more time{'s' * (count != 1)}")
    unused = not (standing.evaluations or standing.deliveries)
    if unused and (standing.at - standing.rule.revised_at).days >= _FRESH_DAYS:
        since = f"in {ACTIVITY_DAYS} days" if standing.last_active else "yet"
        concerns.append(f"idle: not evaluated or delivered {since}")
    return [] if standing.rule.retired_at else concerns


def _completeness(content: RuleContent, guidance: bool) -> float:
    has_examples = bool(content.examples or content.check.episodes.stops)
    return fmean([True, bool(content.rationale.strip()), has_examples, not guidance])


def _clarity(statement: str) -> float:
    # Some scripts put no space between words.
    words = max(len(statement.split()), len(re.findall(r"[\u2e80-\u9fff]", statement)) // 2)
    faults = len(_HEDGE.findall(statement)) + 2 * (not _FEWEST_WORDS <= words <= _MOST_WORDS)
    return max(0, 1 - faults / 4)


def _effectiveness(standing: Standing) -> float | None:
    """The share of its findings that were true, times the share of mistakes that it stopped."""
    held = standing.trial_deliveries if standing.is_guidance else standing.true_findings
    missed, rate = len(standing.recurrences), standing.false_positive_rate
    if not (held or missed or standing.judgements):
        return None
    return (1 - (rate or 0)) * (held / (held + missed) if missed else 1)


def _decayed(since: datetime, now: datetime) -> float:
    age = (now - since).days
    return min(1, max(0, (_STALE_DAYS - age) / (_STALE_DAYS - _FRESH_DAYS)))
