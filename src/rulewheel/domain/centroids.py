"""A cluster's centre: the sum of its first edits' unit vectors."""

from collections import Counter

from pydantic import Field

from rulewheel.domain.edits import Edit
from rulewheel.domain.values import Value
from rulewheel.domain.vectors import pack, unpack
from rulewheel.ids import content_id

# By then a lesson is known. Stopping there keeps a busy cluster cheap, and keeps it from drifting.
_MOST_EDITS = 50
_MOST_FEATURES = 60
_KEYS = 4
_KEYS_FOR_REMARKS = 8


class Centroid(Value):
    family: str
    edits: int = 1
    features: dict[str, float]
    vectors: dict[str, str] = Field({}, description="By model: they are never added together.")

    @classmethod
    def of(cls, edit: Edit) -> "Centroid":
        vectors = {edit.embedding.model: edit.embedding.vector} if edit.embedding else {}
        return cls(family=edit.family, features=edit.features, vectors=vectors)

    def plus(self, other: "Centroid") -> "Centroid":
        if self.edits >= _MOST_EDITS:
            return self
        total = Counter(self.features)
        total.update(other.features)
        heaviest = sorted(total.items(), key=lambda item: (-item[1], item[0]))[:_MOST_FEATURES]
        vectors = other.vectors | self.vectors
        for model in self.vectors.keys() & other.vectors.keys():
            ours, theirs = unpack(self.vectors[model]), unpack(other.vectors[model])
            if ours.shape == theirs.shape:
                vectors[model] = pack(model, ours + theirs).vector
        return Centroid(
            family=self.family,
            edits=self.edits + other.edits,
            features={name: round(weight, 4) for name, weight in heaviest},
            vectors=vectors,
        )

    def reversed(self) -> "Centroid":
        """Of the edits that would undo these."""
        signs = str.maketrans("-+", "+-")
        features = {name[0].translate(signs) + name[1:]: w for name, w in self.features.items()}
        return Centroid(family=self.family, features=features)

    def index_keys(self) -> list[str]:
        """Similar centroids share one of their heaviest features, or all of them."""
        count = _KEYS_FOR_REMARKS if self.family == "remark" else _KEYS
        heaviest = sorted(self.features, key=lambda name: (-self.features[name], name))[:count]
        groups = [sorted(heaviest), *([name] for name in heaviest)]
        return list(dict.fromkeys(content_id(self.family, group) for group in groups))
