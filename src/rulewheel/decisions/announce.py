"""What the public is told of a proposal or a rule, given what it was told last."""

from rulewheel.domain.proposals import Proposal, Status
from rulewheel.domain.rules import Rule
from rulewheel.events import changes as c

_DECIDED = {Status.APPROVED: c.ProposalWasApproved, Status.DISMISSED: c.ProposalWasDismissed}
_PENDING = (c.ProposalWasMade, c.ProposalWasUpdated)


def proposal_changes(
    last: c.PublicChange | None, proposal: Proposal | None, sequence: int
) -> list[c.PublicChange]:
    """For one that the step has touched. None is one that is gone."""
    was_pending = isinstance(last, _PENDING)
    if proposal is None:
        if not (last and was_pending):
            return []
        return [c.ProposalWasWithdrawn(**dict(last) | {"sequence": sequence})]
    pending = c.ProposalWasUpdated if was_pending else c.ProposalWasMade
    kind = _DECIDED.get(proposal.status, pending)
    if proposal.status in _DECIDED and isinstance(last, kind):
        return []
    change = kind(
        sequence=sequence,
        proposal_id=proposal.id,
        origin=proposal.origin,
        analysis_type=proposal.draft.analysis_type,
        rule_id=proposal.rule_id or proposal.draft.rule_id,
        evidence_count=proposal.evidence_count,
    )
    return [change]


def rule_changes(
    last: c.PublicChange | None, rule: Rule | None, sequence: int
) -> list[c.PublicChange]:
    if rule is None:
        return []
    before = last if isinstance(last, c.RuleChange) else None
    retired = rule.retired_at is not None
    return [
        kind(
            sequence=sequence,
            rule_id=rule.id,
            proposal_id=rule.proposal_id,
            revision=rule.revision,
            maturity=rule.maturity,
            previous_maturity=before.maturity if before else None,
            severity=rule.content.severity,
            check_kind=rule.content.check.kind,
            blocks=rule.blocks and not retired,
            retired=retired,
        )
        for kind in _kinds(before, rule)
    ]


def _kinds(before: c.RuleChange | None, rule: Rule) -> list[type[c.RuleChange]]:
    if before is None:
        return [c.RuleWasApproved]
    kinds: list[type[c.RuleChange]] = []
    if rule.revision != before.revision:
        kinds.append(c.RuleWasRevised)
    if before.retired != (rule.retired_at is not None):
        kinds.append(c.RuleWasRestored if before.retired else c.RuleWasRetired)
    elif rule.maturity is not before.maturity:
        rose = rule.maturity.rank > before.maturity.rank
        kinds.append(c.RuleWasPromoted if rose else c.RuleWasDemoted)
    return kinds
