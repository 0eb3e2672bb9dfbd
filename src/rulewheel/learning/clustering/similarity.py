"""How alike two clusters are: the cosine of their structure, helped by that of their embeddings."""

import math

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.vectors import cosine, unpack
from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS
from rulewheel.learning.clustering.remark_words import opposed, topics, words_of
from rulewheel.learning.splitting.features import Features

# For code, an embedding can vouch for a near miss but not carry a match: on its own it
# takes any two renamings for one lesson.
_EMBEDDING_SHARE = 0.25
_ONE_SIDE_SHARE, _MISTAKE_SHARE = 2 / 3, 1 / 3
_NOTABLE = 0.15
_LEAST_SHARED_CHANGE = 0.3
_SAME_TOPIC = 0.7
# For remarks, shared words vouch for a loose paraphrase. But the same sentence with one word
# swapped is most often about something else.
_WORDS_BONUS = 0.25
_ONE_WORD_SWAPPED = 0.92
_SOME_WORDS = 0.5
_FIRST_NON_LATIN = "\u0370"
_PROGRAMS = topics(words_of(" ".join(UNMISTAKABLE_PROGRAMS)))


def similarity(one: Centroid, other: Centroid) -> float:
    if one.family != other.family:
        return 0.0
    structure = _cosine(one.features, other.features)
    if one.family in ("preference", "lesson", "unread"):
        return structure
    if one.family == "remark":
        return _of_remarks(one, other, structure)
    if _cosine(_only(one.features, "-+~"), _only(other.features, "-+~")) < _LEAST_SHARED_CHANGE:
        return 0.0  # different changes in the same place
    if _swaps_names(one) and _swaps_names(other):
        # `print` to `log.info` and `print` to `log.debug` mend the same mistake.
        side = max(_cosine(_only(one.features, s), _only(other.features, s)) for s in "-+")
        structure = max(structure, _blend(structure, side, _ONE_SIDE_SHARE))
    elif one.family.startswith("code") and _removes_much(one) and _removes_much(other):
        # A check is for the mistake, so the same one in the same place counts for more.
        mistake = _cosine(_only(one.features, "-@"), _only(other.features, "-@"))
        structure = max(structure, _blend(structure, mistake, _MISTAKE_SHARE))
    return round(max(structure, _blend(structure, _meaning(one, other), _EMBEDDING_SHARE)), 4)


def _blend(first: float, second: float, share: float) -> float:
    return (1 - share) * first + share * second


def _cosine(one: Features, other: Features) -> float:
    dot = math.fsum(weight * other.get(name, 0) for name, weight in one.items())
    return round(dot / (math.hypot(*one.values()) * math.hypot(*other.values())), 4) if dot else 0.0


def _meaning(one: Centroid, other: Centroid) -> float:
    models = one.vectors.keys() & other.vectors.keys()
    cosines = (cosine(unpack(one.vectors[m]), unpack(other.vectors[m])) for m in models)
    return max(filter(None, cosines), default=0.0)


def _only(features: Features, signs: str) -> Features:
    return {name: weight for name, weight in features.items() if name[0] in signs}


def _swaps_names(centroid: Centroid) -> bool:
    least = 0.3 * math.hypot(*centroid.features.values())
    names = {
        name[0] for name, w in centroid.features.items() if name[1:6] == "name:" and w >= least
    }
    return names >= {"-", "+"}


def _removes_much(centroid: Centroid) -> bool:
    """And a word of the language or a name with it: operators come and go in all sorts of edits."""
    removed = _only(centroid.features, "-")
    whole = math.hypot(*centroid.features.values())
    worded = any(
        name.startswith(("-name:", "-keyword:")) and weight >= whole * _NOTABLE
        for name, weight in removed.items()
    )
    return worded and math.hypot(*removed.values()) * 2 >= whole


def _of_remarks(one: Centroid, other: Centroid, words: float) -> float:
    ours, theirs = (_main_topics(centroid.features) for centroid in (one, other))
    # To run ruff first is one lesson, and to run mypy first another.
    other_programs = (ours - theirs) & _PROGRAMS and (theirs - ours) & _PROGRAMS
    if other_programs or opposed(one.features, other.features):
        return 0.0
    # A model of English puts any two sentences of another script side by side.
    readable = all(topic < _FIRST_NON_LATIN for topic in ours | theirs)
    meaning = _meaning(one, other) if readable or words >= _SOME_WORDS else 0.0
    if len(ours - theirs) == len(theirs - ours) == 1:
        return round(max(words, meaning) * _ONE_WORD_SWAPPED, 4)
    return round(min(1.0, max(words, meaning + _WORDS_BONUS * words * readable)), 4)


def _main_topics(features: Features) -> set[str]:
    most = max(features.values(), default=0)
    return topics(name for name, weight in features.items() if weight * 2 > most)


def contradicts(one: Features, other: Features) -> bool:
    """Two remarks are about the same things, and take opposite sides."""
    unsigned = [{name[1:]: weight for name, weight in side.items()} for side in (one, other)]
    return opposed(one, other) and _cosine(*unsigned) >= _SAME_TOPIC
