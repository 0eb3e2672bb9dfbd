"""Whether a rule's false findings call for a proposal."""

from collections.abc import Sequence

from rulewheel.domain.proposals import Origin, Proposal, Status
from rulewheel.events.decisions import Decision, ProposalDrafted, ProposalWithdrawn
from rulewheel.ids import content_id
from rulewheel.learning.drafting.narrowings import draft_narrowing, draft_retirement
from rulewheel.learning.synthesis.exclusions import JudgedFinding
from rulewheel.measures.standing import Bar, Standing

_MOSTLY = 0.5


def is_noisy(standing: Standing, bar: Bar, needed: int) -> bool:
    """Enough false findings to learn from, and too many for the rule ever to be proven."""
    rate = standing.false_positive_rate or 0
    return standing.false_findings >= needed and rate >= bar.proven_rate


def decide_narrowing(
    standing: Standing,
    judged: Sequence[JudgedFinding],
    proposals: Sequence[Proposal],
    bar: Bar,
    needed: int,
) -> list[Decision]:
    """`proposals` are all that name the rule. More judgements join the pending one."""
    rule, false = standing.rule, sum(not one.correct for one in judged)
    own = [
        proposal
        for proposal in proposals
        if proposal.origin is Origin.JUDGEMENTS and proposal.draft.rule_revision == rule.revision
    ]
    pending = next((one for one in own if one.status is Status.PENDING), None)
    decided = [one.evidence_count for one in own if one is not pending]
    if pending and (pending.edited_fields or pending.created_at > standing.at):
        return []
    draft = None
    # After a dismissal it takes as many new ones to ask again.
    if is_noisy(standing, bar, needed) and false >= max(decided, default=0) + needed:
        draft = draft_narrowing(rule, judged)
        mostly_false = (standing.false_positive_rate or 0) > _MOSTLY
        if draft is None and mostly_false and standing.judgements >= bar.min_judgements:
            draft = draft_retirement(rule, judged)
    if draft is None:
        return [ProposalWithdrawn(proposal_id=pending.id)] if pending else []
    proposal = Proposal(
        id=content_id("narrowing", rule.id, rule.revision, len(decided)),
        cluster_id=None,
        origin=Origin.JUDGEMENTS,
        draft=draft,
        evidence_count=false,
        created_at=pending.created_at if pending else standing.at,
    )
    return [] if proposal == pending else [ProposalDrafted(proposal=proposal)]
