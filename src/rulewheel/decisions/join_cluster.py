"""Which cluster an edit joins, and which clusters merge."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from rulewheel.decisions.coverage import analysis_of, covering_rule
from rulewheel.domain.centroids import Centroid
from rulewheel.domain.clusters import Cluster, Thresholds
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import Rule
from rulewheel.events.decisions import ClustersMerged, Decision, EditClustered
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.ids import content_id
from rulewheel.learning.clustering.similarity import similarity
from rulewheel.learning.correction_types import type_of

Neighbours = Callable[[Centroid], Iterable[Cluster]]

# An established lesson also takes in its rarer forms, which could never form a cluster.
# Each edit after its first widens its reach by a step.
_ADOPTION_STEP, _MOST_STEPS = 0.05, 3


def decide_correction(
    event: Event[CorrectionCaptured],
    edits: Sequence[Edit],
    neighbours: Neighbours,
    rules: Mapping[str, Rule],
    thresholds: Thresholds,
) -> list[Decision]:
    clusters = _Clusters(neighbours, thresholds)
    decisions: list[Decision] = []
    covered: list[tuple[Edit, Rule]] = []
    for number, edit in enumerate(edits):
        edit_id = content_id("edit", event.id, number)
        centroid = Centroid.of(edit)
        alone = Cluster(id=edit_id, centroid=centroid)
        nearest = clusters.nearest(alone)
        cluster = nearest.plus(centroid) if nearest else alone
        caught_by = covering_rule(edit, event.data.content, rules.values())
        decisions.append(
            EditClustered(
                edit_id=edit_id,
                correction_id=event.id,
                cluster_id=cluster.id,
                edit=edit,
                rule_id=caught_by.id if caught_by else None,
            )
        )
        clusters.put(cluster)
        # A cluster that has moved may have come close to another.
        while nearest and (nearest := clusters.nearest(cluster)):
            cluster, merged = clusters.merge(cluster, nearest)
            decisions.append(merged)
        if rule := rules.get(cluster.rule_id or "") or caught_by:
            covered.append((edit, rule))
    typed = {"correction_type": str(type_of(event.data.content, edits))}
    return [analysis_of(event.id, covered).model_copy(update=typed), *decisions]


def decide_sweep(
    pairs: Iterable[tuple[str, str]],
    load: Callable[[str], Cluster | None],
    thresholds: Thresholds,
) -> list[ClustersMerged]:
    clusters = _Clusters(lambda _: (), thresholds)
    merges = []
    for pair in pairs:
        one, other = (clusters.current(cluster_id, load) for cluster_id in pair)
        if one and other and clusters.closeness(one, other) is not None:
            merges.append(clusters.merge(one, other)[1])
    return merges


class _Clusters:
    """The stored clusters, under the changes that have been decided but not yet stored."""

    def __init__(self, neighbours: Neighbours, thresholds: Thresholds) -> None:
        self._neighbours = neighbours
        self._thresholds = thresholds
        self._changed: dict[str, Cluster] = {}
        self._merged_into: dict[str, str] = {}

    def put(self, cluster: Cluster) -> None:
        self._changed[cluster.id] = cluster

    def current(self, cluster_id: str, load: Callable[[str], Cluster | None]) -> Cluster | None:
        while cluster_id in self._merged_into:
            cluster_id = self._merged_into[cluster_id]
        return self._changed.get(cluster_id) or load(cluster_id)

    def nearest(self, cluster: Cluster) -> Cluster | None:
        candidates = {c.id: c for c in self._neighbours(cluster.centroid)} | self._changed
        scored = [
            (score, other.size, other.id)
            for other in candidates.values()
            if other.id not in self._merged_into and (score := self.closeness(cluster, other))
        ]
        return candidates[max(scored)[2]] if scored else None

    def closeness(self, one: Cluster, other: Cluster) -> float | None:
        """Their similarity, if they belong together."""
        # What people have made of two clusters is theirs to reconcile.
        if one.id == other.id or (_claim(one) and _claim(other)):
            return None
        small, large = sorted((one.size, other.size))
        family = one.centroid.family
        adopts = small < self._thresholds.min_corrections and family != "remark"
        margin = _ADOPTION_STEP * min(large - 1, _MOST_STEPS) * adopts
        score = similarity(one.centroid, other.centroid)
        return score if score >= self._thresholds.similarity - margin else None

    def merge(self, one: Cluster, other: Cluster) -> tuple[Cluster, ClustersMerged]:
        absorbed, kept = sorted((one, other), key=lambda c: (_claim(c), c.generation, c.size, c.id))
        kept = kept.plus(absorbed.centroid, absorbed.size)
        self._changed.pop(absorbed.id, None)
        self._merged_into[absorbed.id] = kept.id
        self.put(kept)
        return kept, ClustersMerged(cluster_id=absorbed.id, into=kept.id)


def _claim(cluster: Cluster) -> bool:
    return cluster.edited or cluster.rule_id is not None
