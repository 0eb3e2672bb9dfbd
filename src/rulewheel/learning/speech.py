"""Spoken corrections: the pair in "use X instead of Y", and what a remark is for or against."""

import re

from rulewheel.corrections import Preference, Remark
from rulewheel.edits import Edit
from rulewheel.ids import content_id
from rulewheel.learning.splitting.features import Features, unit

_LONGEST_EXCERPT = 600
_LONGEST_PREFERENCE = 200

# A term is quoted, or at most three words. A longer one is a story, not a preference.
_JOINERS = "and|but|so|as|in|on|for|when|because|since|here|please|from|anymore|everywhere"
_WORD = rf"(?!(?:{_JOINERS}|a|an|the|or|instead|not|over|use)\b)[\w@$./:=+<>-]*[\w+>)](?:\(\))?"
_TERM = rf"(?:`[^`]+`|\"[^\"]+\"|{_WORD}(?: {_WORD}){{0,2}}?)"
_END = rf"(?= *(?:[,;!(]|[.:](?: |$)|$)| (?:{_JOINERS}|-)(?!\w))"
_NEW, _OLD = rf"(?P<new>{_TERM})", rf"(?P<old>{_TERM})"
_USE, _NOT = r"(?:just |always |please )?(?:use|run|prefer|using)", r"(?:do not|don'?t|never|stop)"
_THEN = r"(?: anymore| here)?(?: *[,;.:-]+| and| but)"
_AGAINST = r"(?: here)?,? (?:instead of|rather than|over|and not|not|never)"
_PAIRS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_NOT} {_USE} {_OLD}{_THEN} {_USE} {_NEW}(?: instead)?{_END}",
        rf"\binstead of {_OLD},? {_USE} {_NEW}{_END}",
        rf"\b{_USE} {_NEW}{_AGAINST} {_OLD}{_END}",
        rf"^(?:no,? )?{_NEW},? (?:not|instead of) {_OLD}[.!]?$",
    )
]
_NEGATION = re.compile(
    r"not|no|never|don't|dont|doesn't|shouldn't|mustn't|cannot|can't|stop|avoid|quit|without"
)
_DOUBLE_NEGATION = re.compile(r"\b(?:do not|don't|dont|never) (?:forget|fail) to\b")
_FILLER = frozenset(
    """
    a again all always an and any are as at be but by can could did do does ever for from i
    if in instead into is it its just keep make me must my need needs of ok on or our please
    remember s should so sure than that the them then there these this to told use using was
    we when will with would you your
    """.split()
)
_ANTONYMS = {
    word: (pair[0], polarity)
    for pair in [
        ("before", "after"),
        ("add", "remove"),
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
    ]
    for word, polarity in zip(pair, (True, False), strict=True)
}


def spoken_edit(content: Preference | Remark) -> Edit:
    if isinstance(content, Preference):
        return _preference(content.original, content.corrected)
    if pair := pair_in(content.text):
        return _preference(*pair)
    text = " ".join(content.text.split())[:_LONGEST_EXCERPT]
    features = _stance(text) or {f"+word:{text[:60]}": 1.0}
    signature = content_id("remark", text.lower())
    return Edit(
        form="remark",
        family="remark",
        signature=signature,
        features=features,
        gist=text,
        wrong="",
        right=text,
    )


def pair_in(text: str) -> tuple[str, str] | None:
    """The term to drop and the term to use, if the text plainly states that preference."""
    said = _plain(text)
    if len(said) > _LONGEST_PREFERENCE or said.endswith("?"):
        return None
    for number, pattern in enumerate(_PAIRS):
        found = pattern.search(said)
        # "Don't use X instead of Y" is no vote for X.
        if found and not (
            number and re.search(rf"\b{_NOT} $", said[: found.start()], re.IGNORECASE)
        ):
            old, new = (found[side].strip('`"') for side in ("old", "new"))
            if all(
                set(term.lower().split()) - _FILLER - {"no", "yes", "now", "one", "yet"}
                for term in (old, new)
            ):
                return old, new
    return None


def _plain(text: str) -> str:
    return " ".join(text.translate(str.maketrans("’“”—–", '\'""--')).split())


def _preference(original: str, corrected: str) -> Edit:
    wrong, right = (
        text.strip().strip("`").strip()[:_LONGEST_EXCERPT] for text in (original, corrected)
    )
    same_but_case = wrong.lower() == right.lower()
    terms = [" ".join((t if same_but_case else t.lower()).split()) for t in (wrong, right)]
    signature = content_id("preference", terms)
    return Edit(
        form="preference",
        family="preference",
        signature=signature,
        features={f"+pair:{signature}": 1.0},
        gist=f"use {right} instead of {wrong}",
        wrong=wrong,
        right=right,
    )


def _stance(text: str) -> Features:
    """`+word:x` where the remark is for x, `-word:x` where it is against."""
    features: Features = {}
    for clause in re.split(
        r"[,;:!?]|\.(?: |$)| - |\bbut\b", _DOUBLE_NEGATION.sub("", _plain(text).lower())
    ):
        approving = True
        for word in re.findall(
            r"\w+(?:'\w+)?", clause.replace("instead of", "not").replace("rather than", "not")
        ):
            if _NEGATION.fullmatch(word):
                # "Never push without tests" is for tests.
                approving = not approving if word == "without" else False
            elif word not in _FILLER:
                root, polarity = _ANTONYMS.get(word, (word, True))
                features[f"{'+' if approving == polarity else '-'}word:{_stem(root)}"] = 1.0
    return unit(features) if features else {}


def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(ing|ed|es|s|e|ly)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)
