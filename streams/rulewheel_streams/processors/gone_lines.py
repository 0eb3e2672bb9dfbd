"""After a step, put up for review the rules that it left without their lines, or call that off."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rulewheel.decisions.gone_lines import decide_gone_lines
from rulewheel.events import decisions as d
from rulewheel_projections.sql.store import ProjectWriter


def follow_lines(
    writer: ProjectWriter, step: Sequence[d.Decision], now: datetime
) -> list[d.Decision]:
    """Returns what it decided."""
    rules = filter(None, map(writer.rules.get, sorted(set(_concerned(writer, step)))))
    decisions = [
        decision
        for rule in rules
        if rule.content.written_in
        for decision in decide_gone_lines(
            rule, writer.proposals.of_rule(rule.id), writer.directives.gone(), now
        )
    ]
    for decision in decisions:  # each is a step, as those of many rules might not fit into one
        writer.decide([decision], now)
    return decisions


def _concerned(writer: ProjectWriter, step: Sequence[d.Decision]) -> Iterator[str]:
    for decision in step:
        match decision:
            case d.DirectivesMarked():
                yield from (r.id for r in writer.rules.by_id().values() if r.content.written_in)
            case d.ProposalApproved(rule=rule) | d.RuleRevised(rule=rule):
                yield rule.id
            case d.RuleRestored():
                yield decision.rule_id
            case d.ProposalDrafted(proposal=drafted) if drafted.draft.rule_id:
                yield drafted.draft.rule_id
            case d.ProposalDismissed():
                dismissed = writer.proposals.get(decision.proposal_id)
                yield from filter(None, [dismissed and dismissed.draft.rule_id])
