"""What will come of a correction, in words that are the same wherever it was sent."""

from collections.abc import Sequence
from datetime import timedelta

from rulewheel.decisions.propose import TOO_FEW, UNREAD
from rulewheel.domain.clusters import Member
from rulewheel.domain.proposals import Status
from rulewheel.learning.clustering.windows import occasions
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID, counted
from rulewheel_projections.sql.state.project import Project

_MOST_CLUSTERS = 5


def outlook_of(workspace: Workspace, correction_id: str) -> list[str]:
    """A sentence or two for each of its edits. None is needed where it supports a proposal."""
    with workspace.reading() as state:
        placed = dict.fromkeys(id_ for _, id_, _ in state.edits.of_corrections([correction_id]))
        if not placed:
            return ["It teaches nothing, as when only the layout changed: no proposal will come."]
        some = list(placed)[:_MOST_CLUSTERS]
        said = [_of_cluster(workspace, state, id_, correction_id) for id_ in some]
    return list(dict.fromkeys(filter(None, said)))


def _of_cluster(workspace: Workspace, state: Project, cluster_id: str, correction_id: str) -> str:
    from rulewheel_streams.processors.draft import why_no_proposal

    cluster = state.clusters.get(cluster_id)
    if cluster is None or state.proposals.get(cluster.proposal_id):
        return ""
    members = state.edits.in_cluster(cluster_id)
    if all(one.settled for one in members if one.correction_id == correction_id):
        return ""
    reason = why_no_proposal(workspace.deployment.context, state, cluster_id)
    if reason is None:
        return "A proposal is being drafted from it."
    if reason == UNREAD:
        return "It holds no plain rule, so it waits for a model to read it: run `rulewheel learn`."
    if reason != TOO_FEW:
        return f"No proposal comes of it for now: {reason}."
    fresh = [one for one in members if not one.settled]
    rule = state.rules.in_force(cluster.rule_id or fresh[-1].rule_id or "")
    if rule:
        fresh = [one for one in fresh if one.occurred_at > rule.revised_at]
    to_go = _to_go(workspace, fresh, cluster.centroid.family == "lesson" and not cluster.generation)
    if rule:
        return f"A change to rule {rule.id[:SHORT_ID]} may be proposed after {to_go}."
    if len(fresh) == len(members):
        return f"A proposal is drafted after {to_go}."
    earlier = next(one for one in reversed(members) if one.settled)
    summary = state.corrections.get(earlier.correction_id)
    decided = state.proposals.get(summary.proposal_id or "") if summary else None
    fate = "was dismissed" if decided and decided.status is Status.DISMISSED else "is closed"
    return (
        f"An earlier proposal of this {fate}, so the corrections behind it no longer count. "
        f"It is proposed again after {to_go}, or now with `rulewheel rules add`."
    )


def _to_go(workspace: Workspace, fresh: Sequence[Member], is_new_lesson: bool) -> str:
    """Only those count that will share a window with the next one."""
    limits, now = workspace.deployment.context.thresholds, workspace.deployment.clock()
    if is_new_lesson:
        return "1 more correction like it"
    span = timedelta(days=limits.window_days)
    recent = [one for one in occasions(fresh) if now - one.occurred_at <= span]
    more = counted(max(1, limits.min_corrections - len(recent)), "more correction")
    if not recent:
        return f"{more} like it within {counted(limits.window_days, 'day')}"
    return f"{more} like it by {recent[0].occurred_at + span:%Y-%m-%d}"
