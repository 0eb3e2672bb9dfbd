"""What a remark is for, and what it is against."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rulewheel.language.detector.speech_acts import ELSEWHERE
from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS
from rulewheel.language.words import is_unspaced
from rulewheel.learning.splitting.features import Features, unit

_CLAUSE_END = re.compile(r"[,;:!?，、。！？；]|\.(?: |$)| - |\b(?:but|sondern|sino|mais)\b")
_NEGATIONS = frozenset(
    """
    not no never don't dont doesn't shouldn't mustn't cannot can't stop avoid quit
    nicht kein keine keinen nie niemals nunca pas jamais не нельзя
    """.split()
)
# These turn what follows, whichever way it stood: "never push without tests" is for tests.
_REVERSAL = re.compile(r"without|too|(?:skipp?|remov|delet|dropp?)(?:e|ed|ing)?|ohne|sin|sans|без")
# These may follow what they negate, so they turn the whole clause.
_LATE_NEGATION = re.compile(
    r"\b(?:nicht|nie|niemals|pas|jamais|(?:not|never|\w+n't) be|alone)\b"
    r"|不要|不准|不能|别|禁止|ないで|ません|しない|するな"
)
# A complaint that something was left undone is for doing it.
_OMISSION = re.compile(
    r"\b(?:(?:do not|don't|dont|never) (?:forget|fail|skip)|why (?:didn't|haven't) you"
    r"|you (?:still )?(?:didn't|did not|haven't|have not|forgot|missed|skipped))\b"
)
_COMPLAINT = re.compile(
    r"\b(?:why (?:did|do|are|would) you(?: keep)?|you keep|you(?:'ve| have| just)?(?= \w+[^e]ed\b))"
)
_FILLER = frozenset(
    """
    a again all always an and any are as at be but by can could did do does ever for from i
    if in instead into is it its just keep make me must my need needs of ok on or our please
    remember s should so sure than that the them then there these this to told use using was
    we when will with would you your now going forward every time said have it's that's add adding
    many much leave
    """.split()
)
# Words that object, and do not say to what.
_VAGUE = """
    actually agree answer approach back bad better broke change changes code correct different
    didn't done edit file fix get go good here hmm how i'm idea incorrect isn't issue last let's
    like look made mean meant more much nope one only original other previous problem put quite
    really redo remove result revert right roll rollback same see solution start still thing think
    too try understand undo version wait want way what where which why work worse wrong yes you're
    over anything something everything those yet asked
    """
_ANTONYMS = {
    word: (pair[0], polarity)
    for pair in [
        ("before", "after"),
        ("enable", "disable"),
        ("include", "exclude"),
        ("more", "less"),
        ("more", "fewer"),
        ("long", "short"),
        ("longer", "shorter"),
        ("uppercase", "lowercase"),
        ("absolute", "relative"),
        ("top", "bottom"),
        ("first", "last"),
        ("single", "double"),
        ("tabs", "spaces"),
        ("public", "private"),
        ("async", "sync"),
        ("rebase", "merge"),
        ("named", "default"),
        ("verbose", "concise"),
    ]
    for word, polarity in zip(pair, (True, False), strict=True)
}


def stance(text: str) -> Features:
    """`+word:x` where the remark is for x, `-word:x` where it is against."""
    said = re.sub(r"instead of|rather than", "not", text.lower().replace("’", "'"))
    features: Features = {}
    for clause in _CLAUSE_END.split(_COMPLAINT.sub("not", _OMISSION.sub("", said))):
        clause, negations = _LATE_NEGATION.subn(" ", clause)
        approving = not negations
        for word in _words(clause):
            if word in _NEGATIONS:
                approving = False
            elif _REVERSAL.fullmatch(word):
                approving = not approving
            elif word not in _FILLER:
                root, polarity = _ANTONYMS.get(word, (word, True))
                features[f"{'+' if approving == polarity else '-'}word:{_stem(root)}"] = 1.0
    return unit(features) if features else {}


def opposed(one: Features, other: Features) -> bool:
    """Embeddings put "always do x" right beside "never do x"."""
    ours, theirs = one.keys() - other.keys(), other.keys() - one.keys()
    flipped = {name for name in ours if ("-" if name[0] == "+" else "+") + name[1:] in theirs}
    if len({name[0] for name in flipped}) != 1 or {name[6:] for name in flipped} & _ANTONYM_STEMS:
        return bool(flipped)
    # If both are against one thing, and one says more, they differ only in what it adds in passing.
    against = {name[6:] for name in one.keys() & other if name[0] == "-"} - _ANTONYM_STEMS
    return not against or len(ours | theirs) == 2 * len(flipped)


def topics(features: Iterable[str]) -> set[str]:
    """The words that say what a remark is about."""
    return {name[6:] for name in features if name[1:6] == "word:"} - _VAGUE_STEMS


def name_other_programs(one: set[str], other: set[str]) -> bool:
    """Of two sets of topics. To run ruff first is one lesson, and to run mypy first another."""
    return bool((one - other) & _PROGRAM_STEMS and (other - one) & _PROGRAM_STEMS)


def _words(clause: str) -> Iterator[str]:
    for word in re.findall(r"[\u3040-\u9fff]+|[^\W\u3040-\u9fff]+(?:'\w+)?", clause):
        yield from map("".join, pairwise(word)) if is_unspaced(word) else [word]


def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(ing|ed|es|s|e|ly)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)


_VAGUE_STEMS = frozenset(map(_stem, _words(_VAGUE + ELSEWHERE)))
_ANTONYM_STEMS = frozenset(_stem(root) for root, _ in _ANTONYMS.values())
_PROGRAM_STEMS = frozenset(map(_stem, UNMISTAKABLE_PROGRAMS))
