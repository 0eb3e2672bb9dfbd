"""A prompt's score, and the signals that explain it."""

import math
from collections.abc import Mapping

from rulewheel.language.detector.model import Model, shipped_model
from rulewheel.language.detector.signals import objects_in_another_language, read
from rulewheel.language.preferences import preferences_in
from rulewheel.language.typed_text import rejection_feedback, typed_text
from rulewheel.language.words import sentences
from rulewheel.record import Record

THRESHOLD = 60

# In log-odds. These two are set, not fitted: the examples have no conversation around them.
_CONTEXT = {"after_edit": 0.15, "streak": 0.4}
# Each of these is enough alone, at any weight, and lifts the score to this.
_DECISIVE = {"standing_preference": 90, "rejected_tool": 80, "pair": 70, "other_language": 70}


class Detection(Record):
    """`signals` come strongest first. `text` is the part that was typed."""

    score: int
    correction: bool
    signals: tuple[str, ...]
    text: str
    standing: bool


def detect(
    prompt: str,
    *,
    after_edit: bool = False,
    streak: int = 0,
    weights: Mapping[str, float] | None = None,
    last_command: str | None = None,
    model: Model | None = None,
) -> Detection:
    """`streak` is how many corrections came just before. `weights` weaken signals."""
    if (text := typed_text(prompt)) is None:
        return Detection(0, False, ("not_typed",), "", False)
    model, weights, said = model or shipped_model(), weights or {}, sentences(text)
    odds = model.contributions(read(said))
    odds |= {name: _CONTEXT[name] for name in _holding(after_edit=after_edit, streak=streak > 0)}
    total = sum(
        value * weights.get(name, 1) if value > 0 else value for name, value in odds.items()
    )
    preferences = preferences_in(said, last_command)
    decisive = _holding(
        standing_preference=preferences.standing,
        rejected_tool=rejection_feedback(prompt.lstrip()) is not None,
        pair=bool(preferences.pairs),
        other_language=objects_in_another_language(text),
    )
    floors = (THRESHOLD + (_DECISIVE[s] - THRESHOLD) * weights.get(s, 1) for s in decisive)
    score = int(max([_score_of(model.bias + total), *floors]))
    if odds["wording"] <= 0:
        del odds["wording"]
    signals = (*decisive, *sorted(odds, key=lambda name: -odds[name]))
    return Detection(score, score >= THRESHOLD, signals, text, preferences.standing)


def counts_against(signal: str) -> bool:
    """Such a signal has no weight to lower."""
    return shipped_model().signals.get(signal, 0) < 0


def _holding(**signals: bool) -> list[str]:
    return [name for name, holds in signals.items() if holds]


def _score_of(log_odds: float) -> float:
    return 100 / (1 + (100 / THRESHOLD - 1) * math.exp(-log_odds))
