"""What becomes of a rule once the lines that it came from have left their files."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from rulewheel.decisions.rule_commands import revised
from rulewheel.domain.proposals import AnalysisType, Draft, Origin, Proposal, Status
from rulewheel.domain.rules import Rule
from rulewheel.events.decisions import Decision, ProposalDrafted, ProposalWithdrawn, RuleRevised
from rulewheel.ids import content_id


def decide_gone_lines(
    rule: Rule, proposals: Sequence[Proposal], gone: Mapping[str, datetime], now: datetime
) -> list[Decision]:
    """`proposals` are all that concern the rule. Deciding it a second time changes nothing."""
    lines = rule.content.written_in
    pending = [one for one in proposals if one.status is Status.PENDING]
    # A pending revision that has found the rule a new line takes the retirement's place.
    held = (*lines, *(line for one in pending for line in one.draft.content.written_in))
    if rule.retired_at or not lines or any(line.id not in gone for line in held):
        retirements = (one for one in pending if one.origin is Origin.GONE_LINE)
        return [ProposalWithdrawn(proposal_id=one.id) for one in retirements]
    since = max(gone[line.id] for line in lines)
    id_ = content_id(Origin.GONE_LINE, rule.id, rule.revision, since.isoformat())
    if known := next((one for one in proposals if one.id == id_), None):
        # A person has kept the rule, or restored it. It now stands by itself.
        kept = revised(rule, rule.content.model_copy(update={"written_in": ()}), now)
        return [] if known.status is Status.PENDING else [RuleRevised(rule=kept)]
    proposal = Proposal(
        id=id_,
        cluster_id=None,
        origin=Origin.GONE_LINE,
        draft=Draft.on(rule, AnalysisType.RETIRE_RULE, content=rule.content, confidence=1),
        created_at=since,
        reason=f"what {', '.join(line.place for line in lines)} said was changed or removed. "
        "Dismiss this to keep the rule.",
    )
    return [ProposalDrafted(proposal=proposal)]
