"""Draft: a cluster that has changed gets its proposal, or is passed over."""

from dataclasses import replace
from functools import partial

from rulewheel.decisions.propose import ClusterState, decide_proposal, outdated
from rulewheel.errors import OutageError, cause_of
from rulewheel.events.decisions import NothingToPropose, ProposalDrafted
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.context import Context
from rulewheel_streams.metrics import PROCESSING
from rulewheel_streams.processors.approvals import resume_waiting
from rulewheel_streams.processors.gone_lines import follow_lines
from rulewheel_streams.processors.load_lessons import Lessons

Drafted = ProposalDrafted | NothingToPropose


def due_clusters(context: Context, project: str) -> list[str]:
    with context.store.reading(project) as state:
        return state.clusters.due(context.thresholds.min_corrections)


def draft(context: Context, project: str, cluster_id: str, lessons: Lessons) -> None:
    """The work is done outside the lock, and dropped if a person got there meanwhile."""
    try:
        with context.store.reading(project) as state, PROCESSING.labels("drafting").time():
            if (version := state.clusters.version(cluster_id)) is None:
                return
            cluster = _cluster_state(state, cluster_id, lessons)
            decision = _unless_covered(
                context, project, decide_proposal(cluster, context.thresholds)
            )
            type(decision).model_validate_json(decision.model_dump_json())  # within the limits?
            basis = _basis(state, cluster_id, decision)
    except (OutageError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - one lesson must not hold up all others for good
        _give_up(context, project, cluster_id, f"drafting failed: {cause_of(error)}")
        return
    with context.store.writing(project) as writer:
        now = writer.clusters.version(cluster_id)
        if now is None or _basis(writer, cluster_id, decision) != basis:
            return
        if now != version:
            # It grew. Dropping every such draft would starve a lesson while evidence pours in.
            kept = {member.edit_id for member in writer.edits.in_cluster(cluster_id)}
            shrank = any(member.edit_id not in kept for member in cluster.members)  # by `forget`
            if shrank or isinstance(decision, NothingToPropose):
                return
            decision = outdated(decision, cluster)
        writer.decide([decision], context.clock())
        follow_lines(writer, [decision], context.clock())
        resume_waiting(writer, [decision])


def why_no_proposal(context: Context, state: Project, cluster_id: str) -> str | None:
    """What a draft would conclude now. Nothing is recorded."""
    cluster = _cluster_state(state, cluster_id, Lessons(context.try_out))
    quiet = replace(context, notify=lambda _: None)
    try:
        decision = _unless_covered(quiet, state.name, decide_proposal(cluster, context.thresholds))
    except (OutageError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - as for a draft, which gives up on this lesson
        return f"drafting failed: {cause_of(error)}"
    return decision.reason if isinstance(decision, NothingToPropose) else None


def _unless_covered(context: Context, project: str, decision: Drafted) -> Drafted:
    """What a person edited stays, and so does what an instruction file asks of the project."""
    if isinstance(decision, NothingToPropose):
        return decision
    proposal, content = decision.proposal, decision.proposal.draft.content
    is_wanted = proposal.draft.rule_id or proposal.edited_fields or content.written_in
    if is_wanted or not proposal.cluster_id or not (rule := context.covering(project, content)):
        return decision
    context.notify(f"No proposal, as {rule} already says that.")
    return NothingToPropose(cluster_id=proposal.cluster_id, reason=f"{rule} already says that")


def _basis(state: Project, cluster_id: str, decision: Drafted) -> object:
    """What a draft rests on, besides the evidence."""
    cluster = state.clusters.get(cluster_id)
    assert cluster is not None
    rule_id = decision.proposal.draft.rule_id if isinstance(decision, ProposalDrafted) else None
    rule = state.rules.in_force(rule_id) if rule_id else None
    pending = state.proposals.get(cluster.proposal_id)
    return cluster.proposal_id, pending, rule.revision if rule else None


def _cluster_state(state: Project, cluster_id: str, lessons: Lessons) -> ClusterState:
    cluster = state.clusters.get(cluster_id)
    assert cluster is not None
    members, pending = state.edits.in_cluster(cluster_id), state.proposals.get(cluster.proposal_id)
    study = partial(lessons.load, state, cluster_id)
    return ClusterState(cluster, members, pending, state.rules.in_force, study)


def _give_up(context: Context, project: str, cluster_id: str, reason: str) -> None:
    """An earlier draft stands."""
    context.notify(f"Cluster {cluster_id}: {reason}. It is tried again with its next edit.")
    with context.store.writing(project) as writer:
        cluster = writer.clusters.get(cluster_id)
        pending = writer.proposals.get(cluster.proposal_id) if cluster else None
        kept = ProposalDrafted(proposal=pending, edit_ids=()) if pending else None
        passed = NothingToPropose(cluster_id=cluster_id, reason=reason)
        writer.decide([kept or passed], context.clock())
