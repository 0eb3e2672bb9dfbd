"""How alike two rules' statements are in meaning.

Statements are terser and more formal than remarks, and many differ in the one word that matters.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from rulewheel.domain.vectors import cosine, unpack
from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS
from rulewheel.learning.clustering.remark_words import NEGATION, topics, words_of

# Where one only adds words to the other, the shared ones vouch for it. Where they are the same
# but for one word, that word is most often the point.
_ONLY_ADDS, _ONE_WORD_SWAPPED = 0.15, 0.85
_SOME_WORDS = 0.5
_FIRST_NON_LATIN = "\u0370"
_PROGRAMS = {stem for name in UNMISTAKABLE_PROGRAMS for stem in topics(words_of(name))}
_NAMED = re.compile(r"`([^`]+)`|\b(\d+(?:\.\d+)*)\b")
# "Do not push without asking" asks for the asking.
_TWICE_NEGATED = re.compile(r"\b(?:not|never|don't)\b([^,;.]*)\b(?:without|until|unless)\b")
_FORBIDS = re.compile(r"\b(?:forbidden|prohibited|banned|out of)\b")
_CONTRASTS = re.compile(r"instead of|rather than|without")


@dataclass(frozen=True)
class Wording:
    """`refused` has the first word after each negation. `named` is its code and its numbers."""

    words: frozenset[str]
    wanted: frozenset[str]
    refused: frozenset[str]
    named: frozenset[str]
    order: frozenset[str]
    vectors: Mapping[str, str]

    @classmethod
    def of(cls, statement: str, vectors: Mapping[str, str]) -> Self:
        said = _TWICE_NEGATED.sub(r"\1", statement.lower().replace("’", "'"))
        said = _CONTRASTS.sub(", not", _FORBIDS.sub("not", said))
        signed = words_of(re.sub(r"\b(?:before|after)\b", " ", said))
        heads = (
            next(filter(None, (topics(words_of(word)) for word in re.findall(r"\w+", rest))), set())
            for rest in NEGATION.split(said)[1:]
        )
        spans = (code or number for code, number in _NAMED.findall(said))
        return cls(
            words=frozenset(topics(signed)),
            wanted=frozenset(topics(signed) - topics(name for name in signed if name[0] == "-")),
            refused=frozenset(word for head in heads for word in head),
            named=frozenset(word for span in spans for word in re.findall(r"\w\w+|\d", span)),
            order=frozenset(re.findall(r"\b(?:before|after)\b", said)),
            vectors=vectors,
        )


def statement_likeness(one: Wording, other: Wording) -> float:
    ours, theirs = one.words - other.words, other.words - one.words
    # A model sees little between two programs or two numbers, or between "always" and "never".
    if (
        (one.refused & other.wanted or other.refused & one.wanted)
        or (ours & _PROGRAMS and theirs & _PROGRAMS)
        or (one.named - other.named and other.named - one.named)
        or (one.order - other.order and other.order - one.order)
    ):
        return 0.0
    shared = len(one.words & other.words) / (math.sqrt(len(one.words) * len(other.words)) or 1)
    # A model of English puts any two sentences of another script side by side.
    readable = all(word < _FIRST_NON_LATIN for word in one.words | other.words)
    meaning = _meaning(one, other) if readable or shared >= _SOME_WORDS else None
    if not (ours and theirs):
        return shared if meaning is None else min(1.0, meaning + _ONLY_ADDS * shared)
    return (meaning or 0.0) * (_ONE_WORD_SWAPPED if len(ours) == len(theirs) == 1 else 1)


def _meaning(one: Wording, other: Wording) -> float | None:
    models = one.vectors.keys() & other.vectors.keys()
    cosines = (cosine(unpack(one.vectors[m]), unpack(other.vectors[m])) for m in models)
    return max(filter(None, cosines), default=None)
