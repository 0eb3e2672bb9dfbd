"""The words of a remark, by which it is clustered until a reader has said what it means."""

import re
from collections.abc import Iterable
from itertools import pairwise

from rulewheel.language.detector.speech_acts import ELSEWHERE
from rulewheel.language.words import is_unspaced
from rulewheel.learning.splitting.features import Features, unit

NEGATION = re.compile(
    r"\b(?:not|no|never|\w+n'?t(?<!ant)(?<![eiu]nt)|stop|avoid|alone|why did you|nicht|nie|niemals"
    r"|nunca|pas|jamais|не)\b|不要|别|禁止|ないで"
)
# These say nothing of what a remark is about.
_EMPTY = """
    a again all always an and any are as at be but by can did do does ever for from i if in instead
    is it just keep leave make me must my of ok on or our please s should so that the them then
    there these this to use using was we when with you your forgot actually back bad change fix
    go here like one other really redo remove revert right same still think try undo want what why
    work wrong immer
    """


def words_of(remark: str) -> Features:
    """`+word:x` where its clause is for x, `-word:x` where it is against."""
    said = re.sub(r"instead of|rather than|without", ", not", remark.lower().replace("’", "'"))
    features: Features = {}
    for clause in re.split(r"[,;:!?，、。！？；]|\.(?: |$)", said):
        clause, negations = NEGATION.subn(" ", clause)
        for stem in sorted(_stems(clause) - _EMPTY_STEMS):
            # To do something after is not to do it before.
            sign = "-" if bool(negations) != (stem == "after") else "+"
            features[f"{sign}word:{'befor' if stem == 'after' else stem}"] = 1.0
    return unit(features) if features else {}


def opposed(one: Features, other: Features) -> bool:
    """Embeddings put "always do x" right beside "never do x"."""
    theirs = other.keys() - one.keys()
    return any(("-" if n[0] == "+" else "+") + n[1:] in theirs for n in one.keys() - other.keys())


def topics(features: Iterable[str]) -> set[str]:
    return {name[6:] for name in features if name[1:6] == "word:"}


def _stems(text: str) -> set[str]:
    stems: set[str] = set()
    for word in re.findall(r"[\u3040-\u9fff]+|[^\W\u3040-\u9fff]+", text):
        stem = re.sub(r"(\w)\1$", r"\1", re.sub(r"(?<=\w{3})(ing|ed|es|s|e|ly)$", "", word))
        stems.update(map("".join, pairwise(word)) if is_unspaced(word) else [stem])
    return stems


_EMPTY_STEMS = _stems(_EMPTY + ELSEWHERE)
