"""A cluster: edits that teach one lesson."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.values import Name, Value
from rulewheel.ids import content_id

# The occasion of a correction that shares none is this, and its id.
OWN_OCCASION = "id:"


class Thresholds(Value):
    similarity: float = Field(0.8, gt=0, le=1)
    min_corrections: int = Field(3, ge=1)
    min_confidence: float = Field(0.8, ge=0, lt=1)
    window_days: int = Field(14, ge=1, le=36_500)


class Cluster(Value):
    id: Name
    centroid: Centroid
    size: int = 1
    rule_id: Name | None = Field(None, description="The rule that it gave rise to.")
    generation: int = Field(0, description="How many of its proposals people have decided.")
    edited: bool = Field(False, description="A person has edited its pending proposal.")

    @property
    def proposal_id(self) -> str:
        """Of its pending proposal. More evidence cannot change it, so none is ever doubled."""
        return content_id("proposal", self.id, self.generation)

    def plus(self, centroid: Centroid, size: int = 1) -> "Cluster":
        grown = {"centroid": self.centroid.plus(centroid), "size": self.size + size}
        return self.model_copy(update=grown)


@dataclass(frozen=True)
class Member:
    """An edit, as much of it as counting needs.

    `rule_id` is the rule whose check it matched on arrival. It is `settled` once a person has
    decided a proposal that rested on it.
    """

    edit_id: str
    correction_id: str
    occasion: str
    occurred_at: datetime
    window_days: int | None
    path: str | None
    repo: str | None
    author: str | None
    rule_id: str | None
    settled: bool

    @property
    def from_commit(self) -> bool:
        return not self.occasion.startswith(OWN_OCCASION)
