"""Draft: a cluster that has changed gets its proposal, or is passed over."""

from functools import partial

from rulewheel.decisions.proposing import ClusterState, decide_proposal
from rulewheel.errors import OutageError
from rulewheel.events.decisions import NothingToPropose, ProposalDrafted
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.approvals import resume_waiting
from rulewheel_streams.context import Context
from rulewheel_streams.lessons import Lessons
from rulewheel_streams.metrics import PROCESSING


def due_clusters(context: Context, project: str) -> list[str]:
    with context.store.reading(project) as state:
        return state.clusters.due(context.thresholds.min_corrections)


def draft(context: Context, project: str, cluster_id: str, lessons: Lessons) -> None:
    """The work is done outside the lock, and dropped if the cluster changed meanwhile."""
    with context.store.reading(project) as state:
        version = state.clusters.version(cluster_id)
        if version is None:
            return
        with PROCESSING.labels("drafting").time():
            decision = _decide(context, state, cluster_id, lessons)
        seen = version, _rule_revision(state, decision)
    with context.store.writing(project) as writer:
        if (writer.clusters.version(cluster_id), _rule_revision(writer, decision)) == seen:
            writer.decide([decision], context.clock())
            resume_waiting(writer, [decision])


def _decide(
    context: Context, state: Project, cluster_id: str, lessons: Lessons
) -> ProposalDrafted | NothingToPropose:
    cluster = state.clusters.get(cluster_id)
    assert cluster is not None
    pending = state.proposals.get(cluster.proposal_id)
    study = partial(lessons.load, state, cluster_id)
    members = state.edits.in_cluster(cluster_id)
    try:
        return decide_proposal(
            ClusterState(cluster, members, pending, state.rules.get, study), context.thresholds
        )
    except (OutageError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - one lesson must not hold up all others for good
        reason = f"drafting failed: {type(error).__name__}: {error}"[:400]
        context.notify(f"Cluster {cluster_id}: {reason}. It is tried again with its next edit.")
        if pending:
            return ProposalDrafted(proposal=pending, edit_ids=())
        return NothingToPropose(cluster_id=cluster_id, reason=reason)


def _rule_revision(state: Project, decision: ProposalDrafted | NothingToPropose) -> int | None:
    """As stored, not as drafted: a draft that a person edited may lag behind its rule for good."""
    rule_id = decision.proposal.draft.rule_id if isinstance(decision, ProposalDrafted) else None
    rule = state.rules.get(rule_id) if rule_id else None
    return rule.revision if rule else None
