"""A prompt's score, and the signals that explain it."""

import math
from collections.abc import Mapping

from rulewheel.language.detector.foreign_text import is_foreign
from rulewheel.language.detector.model import Model, shipped_model
from rulewheel.language.detector.signals import objects_in_another_language, read
from rulewheel.language.detector.speech_acts import OBJECTING
from rulewheel.language.known_programs import names_rivals
from rulewheel.language.lasting_rules import rules_in
from rulewheel.language.pairs import pairs_in
from rulewheel.language.typed_text import rejection_feedback, typed_text
from rulewheel.language.words import sentences
from rulewheel.record import Record

THRESHOLD = 60
# From here up, a prompt is kept for a reader, though it counts as no correction.
READING_THRESHOLD = 20
WORTH_READING = "worth_reading"
# Rules are often said calmly, and then score low.
_SOUNDS_LIKE_A_RULE = frozenset(
    """
    always never don't dont avoid prefer remember whenever convention before must should sure
    ensure every only keep use follow rule alone
    """.split()
)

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

    @property
    def worth_reading(self) -> bool:
        return self.correction or WORTH_READING in self.signals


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
    pairs, foreign = pairs_in(said, last_command), is_foreign(said)
    standing = any(pair.standing for pair in pairs) or bool(rules_in(said))
    words = {token.lower().strip("`") for sentence in said for token in sentence.tokens}
    # In any language, two programs for one job in one breath are a choice between them.
    chooses = foreign and not text.isascii() and "?" not in words and names_rivals(words)
    decisive = _holding(
        standing_preference=standing,
        rejected_tool=rejection_feedback(prompt.lstrip()) is not None,
        pair=bool(pairs),
        other_language=objects_in_another_language(text) or chooses,
    )
    floors = (THRESHOLD + (_DECISIVE[s] - THRESHOLD) * weights.get(s, 1) for s in decisive)
    score = int(max([_score_of(model.bias + total), *floors]))
    if odds["wording"] <= 0:
        del odds["wording"]
    signals = (*decisive, *sorted(odds, key=lambda name: -odds[name]))
    hints = odds.keys() & OBJECTING or words & _SOUNDS_LIKE_A_RULE
    may_teach = score >= READING_THRESHOLD or foreign or bool(hints)
    if may_teach and score < THRESHOLD:
        signals = (*signals, WORTH_READING)
    return Detection(score, score >= THRESHOLD, signals, text, standing)


def counts_against(signal: str) -> bool:
    """Such a signal has no weight to lower."""
    return signal == WORTH_READING or shipped_model().signals.get(signal, 0) < 0


def _holding(**signals: bool) -> list[str]:
    return [name for name, holds in signals.items() if holds]


def _score_of(log_odds: float) -> float:
    return 100 / (1 + (100 / THRESHOLD - 1) * math.exp(-log_odds))
