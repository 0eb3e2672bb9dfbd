"""Listing corrections, and what has come of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulewheel.decisions.quotations import texts_in
from rulewheel.domain.corrections import CorrectionStatus
from rulewheel.domain.edits import Edit
from rulewheel.learning.clustering.windows import occasions
from rulewheel_app.services.capture.feedback import CorrectionView, correction_view
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.corrections import CorrectionSummary

_LABEL_CHARS = 70


@dataclass(frozen=True)
class Placement:
    """`corrections` counts all in the cluster, this one too."""

    cluster_id: str
    edit: Edit
    corrections: int


def count_corrections(workspace: Workspace, status: CorrectionStatus | None = None) -> int:
    with workspace.reading() as state:
        return state.corrections.count(status)


def why_nothing_is_proposed(workspace: Workspace) -> str:
    """With what to try next."""
    limits = workspace.deployment.context.thresholds
    with workspace.reading() as state:
        largest, said = state.clusters.largest_of_changes(), state.clusters.any_spoken()
    reasons = []
    if said:
        reasons.append(
            "What was said holds no new plain rule: `rulewheel learn` has a model read it."
        )
    if largest >= limits.min_corrections:
        reasons.append(
            f"Some changes recur, but not on {limits.min_corrections} occasions within "
            f"{limits.window_days} days, or they make no new rule. "
            "`rulewheel import git --window 365` allows a year."
        )
    elif largest or not said:
        reasons.append(
            f"No change was made {limits.min_corrections} times, which a proposal needs. "
            "Later corrections add to these."
        )
    return " ".join(reasons)


def newest_corrections(
    workspace: Workspace, limit: int, offset: int = 0, status: CorrectionStatus | None = None
) -> list[CorrectionSummary]:
    with workspace.reading() as state:
        return state.corrections.newest(limit, offset, status)


def correction_named(workspace: Workspace, correction_id: str) -> CorrectionSummary | None:
    with workspace.reading() as state:
        return state.corrections.get(correction_id)


def views_of(workspace: Workspace, summaries: Sequence[CorrectionSummary]) -> list[CorrectionView]:
    with workspace.reading() as state:
        return [correction_view(state, summary) for summary in summaries]


def label_of(workspace: Workspace, summary: CorrectionSummary) -> str:
    """What a person knows it by: its path, or else its first words."""
    if summary.path:
        return summary.path
    with workspace.reading() as state:
        content = state.correction(summary.id).content
    words = " ".join(" ".join(texts_in(content.model_dump(exclude={"form"}))).split())
    return words[:_LABEL_CHARS] + " ..." * (len(words) > _LABEL_CHARS)


def placement_of(workspace: Workspace, correction_id: str) -> list[Placement]:
    """The cluster that each of its edits joined."""
    with workspace.reading() as state:
        return [
            Placement(cluster_id, edit, len(occasions(state.edits.in_cluster(cluster_id))))
            for _, cluster_id, edit in state.edits.of_corrections([correction_id])
        ]


def gists_of(workspace: Workspace, correction_ids: Sequence[str]) -> dict[str, Edit]:
    """One edit of each."""
    with workspace.reading() as state:
        return {id_: edit for id_, _, edit in state.edits.of_corrections(correction_ids)}
