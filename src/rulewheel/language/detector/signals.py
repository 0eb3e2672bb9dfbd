"""What a prompt shows: its named signals, and its wording as hashed runs of words."""

from itertools import pairwise
from zlib import crc32

from rulewheel.language.detector import speech_acts
from rulewheel.language.detector.clauses import clause_words
from rulewheel.language.detector.phrase_lookup import Phrases
from rulewheel.language.words import Sentence, is_unspaced

BUCKETS = 2**17
_ACTS = Phrases(speech_acts.OBJECTING | speech_acts.OTHERWISE, speech_acts.CLASSES)
# People object first and explain afterwards, so a later phrase counts for less.
_OPENING_WORDS = 12
_LATER = 0.7
_FEW_RUNS = 20
_OPENING_CHARS = 80


class Signals:
    def __init__(self, signals: dict[str, float], runs: set[str]) -> None:
        self.signals = signals
        self.runs = runs

    @property
    def run_value(self) -> float:
        """A run counts for less among many."""
        return float(max(len(self.runs), _FEW_RUNS) ** -0.5)


def read(sentences: list[Sentence]) -> Signals:
    words = clause_words(sentences)
    signals: dict[str, float] = {}
    for name, position in _ACTS.found_in(words):
        signals[name] = max(signals.get(name, 0), 1 if position < _OPENING_WORDS else _LATER)
    count = sum(word[0].isalpha() for word in words)
    shown = {"over_ten_words": count > 10, "under_four_words": count < 4}
    signals |= {name: 1 for name, holds in shown.items() if holds}
    general = [_ACTS.readings(word)[-1] for word in words]
    runs = set(words)
    for row in (words, general):
        runs.update(map(" ".join, pairwise(row)))
        runs.update(map(" ".join, zip(row, row[1:], row[2:], strict=False)))
    return Signals(signals, runs)


def bucket_of(run: str) -> int:
    return crc32(run.encode(errors="replace")) % BUCKETS


def objects_in_another_language(text: str) -> bool:
    said = " " + " ".join(text[:_OPENING_CHARS].lower().replace("’", "'").split())
    phrases = (phrase.strip() for phrase in speech_acts.ELSEWHERE.split(";"))
    return any((phrase if is_unspaced(phrase[0]) else f" {phrase}") in said for phrase in phrases)
