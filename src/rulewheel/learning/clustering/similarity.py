"""How alike two clusters are: the cosine of their structure, helped by that of their embeddings."""

import math

from rulewheel.learning.clustering.centroids import Centroid
from rulewheel.learning.clustering.vectors import cosine, unpack
from rulewheel.learning.splitting.features import Features

# For code, an embedding can vouch for a near miss but not carry a match: on its own it
# takes any two renamings for one lesson.
_EMBEDDING_SHARE = 0.25
_ONE_SIDE_SHARE = 2 / 3
_LEAST_SHARED_CHANGE = 0.3
_SAME_TOPIC = 0.7


def similarity(one: Centroid, other: Centroid) -> float:
    if one.family != other.family:
        return 0.0
    structure = _cosine(one.features, other.features)
    if one.family == "preference":
        return structure
    if one.family == "remark":
        return (
            0.0 if _opposed(one.features, other.features) else max(structure, _meaning(one, other))
        )
    if _cosine(_only(one.features, "-+~"), _only(other.features, "-+~")) < _LEAST_SHARED_CHANGE:
        return 0.0  # different changes in the same place
    if _swaps_names(one) and _swaps_names(other):
        # `print` to `log.info` and `print` to `log.debug` mend the same mistake.
        side = max(_cosine(_only(one.features, s), _only(other.features, s)) for s in "-+")
        structure = max(structure, _blend(structure, side, _ONE_SIDE_SHARE))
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


def _opposed(one: Features, other: Features) -> bool:
    """Embeddings put "always do x" right beside "never do x"."""
    flipped = {("-" if name[0] == "+" else "+") + name[1:] for name in one.keys() - other.keys()}
    return bool(flipped & (other.keys() - one.keys()))


def contradicts(one: Features, other: Features) -> bool:
    """Two remarks are about the same things, and take opposite sides."""
    topics = [{name[1:]: weight for name, weight in side.items()} for side in (one, other)]
    return _opposed(one, other) and _cosine(*topics) >= _SAME_TOPIC
