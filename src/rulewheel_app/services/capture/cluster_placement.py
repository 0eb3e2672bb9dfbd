"""Which clusters a correction joined."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulewheel.domain.edits import Edit
from rulewheel.learning.clustering.windows import occasions
from rulewheel_projections.sql.state.project import Project


@dataclass(frozen=True)
class Placement:
    """`corrections` counts all in the cluster, this one too."""

    cluster_id: str
    edit: Edit
    corrections: int


def placement_of(state: Project, correction_id: str) -> list[Placement]:
    """One for each of its edits."""
    return [
        Placement(cluster_id, edit, len(occasions(state.edits.in_cluster(cluster_id))))
        for _, cluster_id, edit in state.edits.of_corrections([correction_id])
    ]


def gists_of(state: Project, correction_ids: Sequence[str]) -> dict[str, Edit]:
    """One edit of each."""
    return {id_: edit for id_, _, edit in state.edits.of_corrections(correction_ids)}
