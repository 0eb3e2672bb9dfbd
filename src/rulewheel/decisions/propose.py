"""Whether a cluster is worth a proposal, and of which kind."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from rulewheel.decisions.rule_reach import reaches
from rulewheel.decisions.taught_drafts import draft_revision, draft_taught
from rulewheel.domain.clusters import Cluster, Member, Thresholds
from rulewheel.domain.edits import PROPOSED_ALONE
from rulewheel.domain.proposals import Draft, Proposal
from rulewheel.domain.rules import Rule
from rulewheel.events.decisions import NothingToPropose, ProposalDrafted
from rulewheel.learning.clustering.windows import occasions, ripe_since
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.drafting.new_rules import draft_rule
from rulewheel.learning.drafting.revisions import draft_improvement, draft_widening
from rulewheel.learning.drafting.spoken_rules import against_remarks

UNREAD, TOO_FEW = "it waits for a reader", "too few corrections within one window"
_MOST_NAMED_EDITS = 2000
_LESSONS_DAYS = 365


@dataclass(frozen=True)
class ClusterState:
    """`study` loads the code behind some members. It is slow, so it is called only if need be."""

    cluster: Cluster
    members: Sequence[Member]
    pending: Proposal | None
    rule: Callable[[str], Rule | None]
    study: Callable[[Sequence[Member]], Lesson]


def decide_proposal(
    state: ClusterState, thresholds: Thresholds
) -> ProposalDrafted | NothingToPropose:
    """Depends on the cluster as it stands, never on earlier drafts: batches cannot matter."""
    if (family := state.cluster.centroid.family) == "unread":
        return NothingToPropose(cluster_id=state.cluster.id, reason=UNREAD)
    fresh = [member for member in state.members if not member.settled]
    rule = _rule_behind(state, fresh)
    state = replace(state, pending=_rebased(state))
    needed = 1 if rule is None and _is_standing(state, fresh) else thresholds.min_corrections
    reason = TOO_FEW
    options = [(*option, needed) for option in _options(state, rule, fresh)]
    window = thresholds.window_days
    if family == "lesson":  # a reader has said that these are one lesson, however far apart
        window = max(window, _LESSONS_DAYS)
        if rule:
            options.insert(0, (fresh, partial(draft_revision, rule), 1))
        else:
            is_new = len(fresh) == len(state.members)
            options = [(fresh, draft_taught, min(needed, 2) if is_new else needed)]
    for evidence, drafter, enough in options:
        if (since := ripe_since(evidence, enough, window)) is None:
            continue
        lesson = state.study(evidence)
        draft = _against_speech(lesson) or drafter(lesson)
        if isinstance(draft, Draft) and draft.confidence <= thresholds.min_confidence:
            draft = f"confidence {draft.confidence} is too low"
        if isinstance(draft, Draft):
            draft = draft.model_copy(update={"content": lesson.published(draft.content)})
        if state.pending and state.pending.edited_fields:
            draft = _with_edits(draft, state.pending, lesson)
        if isinstance(draft, Draft):
            return _drafted(state, draft, evidence, since, len(evidence) < len(fresh))
        reason = draft
    if state.pending and state.pending.edited_fields:  # a person's work is never withdrawn
        return ProposalDrafted(proposal=state.pending, edit_ids=())
    return NothingToPropose(cluster_id=state.cluster.id, reason=reason)


def outdated(decision: ProposalDrafted, state: ClusterState) -> ProposalDrafted:
    """The same draft, for a cluster that has grown since: tied to the evidence that it saw."""
    fresh = [member.edit_id for member in state.members if not member.settled]
    seen = tuple(fresh[-_MOST_NAMED_EDITS:]) if decision.edit_ids is None else decision.edit_ids
    return decision.model_copy(update={"edit_ids": seen, "outdated": True})


def _is_standing(state: ClusterState, fresh: Sequence[Member]) -> bool:
    """A standing preference need be said only once. After a dismissal, it has to recur."""
    spoken = state.cluster.centroid.family in PROPOSED_ALONE
    if not (spoken and fresh) or len(fresh) < len(state.members):
        return False
    return any(edit.standing for edit in state.study(fresh).edits)


def _against_speech(lesson: Lesson) -> str | None:
    return against_remarks(lesson) if lesson.edits[0].form == "remark" else None


def _rebased(state: ClusterState) -> Proposal | None:
    """A kept draft moves on with its rule, or nobody could ever approve it."""
    pending = state.pending
    if pending is None or (rule := state.rule(pending.draft.rule_id or "")) is None:
        return pending
    draft = pending.draft.model_copy(update={"rule_revision": rule.revision})
    return pending.model_copy(update={"draft": draft})


def _rule_behind(state: ClusterState, fresh: Sequence[Member]) -> Rule | None:
    matched = Counter(member.rule_id for member in fresh).most_common(1)
    return state.rule(state.cluster.rule_id or (matched[0][0] if matched else None) or "")


def _options(
    state: ClusterState, rule: Rule | None, fresh: Sequence[Member]
) -> list[tuple[Sequence[Member], Callable[[Lesson], Draft | str]]]:
    """Each kind of proposal that could come of the cluster, with its evidence."""
    if rule is None:
        return [(fresh, draft_rule)]
    outside = [member for member in fresh if not reaches(rule, member.path)]
    has_check = rule.content.check.reads_files and not rule.content.check.swap
    failed = [
        member
        for member in fresh
        if reaches(rule, member.path)
        and (member.occurred_at > rule.revised_at or (has_check and member.rule_id != rule.id))
    ]
    settled = [member for member in state.members if member.settled]
    return [
        (outside, lambda lesson: draft_widening(rule, lesson)),
        (failed, lambda lesson: draft_improvement(rule, lesson, state.study(settled + failed))),
    ]


def _with_edits(draft: Draft | str, pending: Proposal, lesson: Lesson) -> Draft:
    draft = draft if isinstance(draft, Draft) else pending.draft
    edits = {name: getattr(pending.draft.content, name) for name in pending.edited_fields}
    content = draft.content.model_copy(update=edits)
    return draft.model_copy(update={"content": content, "backtest": lesson.backtest(content)})


def _drafted(
    state: ClusterState, draft: Draft, evidence: Sequence[Member], since: datetime, in_part: bool
) -> ProposalDrafted:
    evidence = evidence[-_MOST_NAMED_EDITS:] if in_part else evidence
    proposal = Proposal(
        id=state.cluster.proposal_id,
        cluster_id=state.cluster.id,
        draft=draft,
        evidence_count=len(occasions(evidence)),
        created_at=since,
        edited_fields=state.pending.edited_fields if state.pending else (),
    )
    edit_ids = tuple(member.edit_id for member in evidence) if in_part else None
    return ProposalDrafted(proposal=proposal, edit_ids=edit_ids)
