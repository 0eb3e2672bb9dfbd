"""Decide: people's commands."""

from collections.abc import Sequence
from typing import cast

from rulewheel.decisions.link_rules import decide_link, detect_links
from rulewheel.decisions.proposal_commands import decide_command, proposal_named
from rulewheel.decisions.rule_commands import decide_rule_command
from rulewheel.decisions.take_in import take_in
from rulewheel.domain.search import Kind
from rulewheel.events.answers import AnswerOnWords
from rulewheel.events.decisions import (
    CommandRefused,
    CommandResumed,
    Decision,
    DirectivesMarked,
    ProposalApproved,
    ProposalDrafted,
    RuleRestored,
    RuleRetired,
    RuleRevised,
    RuleTakenIn,
    WindowWidened,
)
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import (
    Command,
    LinkCommand,
    MarkDirectives,
    ProposeRule,
    RuleCommand,
    TakeInRules,
    WidenWindow,
)
from rulewheel_projections.sql.arrivals import new_among
from rulewheel_projections.sql.store import ProjectWriter
from rulewheel_streams.context import Context
from rulewheel_streams.processors.gone_lines import follow_lines


def process_commands(context: Context, project: str, events: Sequence[Event[Command]]) -> int:
    added = 0
    with context.store.writing(project) as writer:
        for event in new_among(writer.journal, events):
            if not (event and writer.append([event])):
                continue
            added += 1
            if isinstance(event.data, AnswerOnWords):
                from rulewheel_streams.processors.answers import take_answer  # slow to load

                take_answer(writer, cast("Event[AnswerOnWords]", event))
            else:
                decisions = _decide(writer, event)
                writer.decide(decisions, event.time, event)
                resume_waiting(writer, decisions + follow_lines(writer, decisions, event.time))
    return added


def resume_waiting(writer: ProjectWriter, decisions: Sequence[Decision]) -> None:
    """Decide the commands that came before the proposals and rules that these decisions made."""
    made = [one.proposal.id for one in decisions if isinstance(one, ProposalDrafted)]
    made += [one.rule.id for one in decisions if isinstance(one, ProposalApproved | RuleTakenIn)]
    for awaited in made:
        for command_id in writer.commands.waiting_for(awaited):
            event = cast("Event[Command]", writer.journal.get(Topic.APPROVALS, command_id))
            resumed = [CommandResumed(command_id=command_id), *_decide(writer, event)]
            writer.decide(resumed, event.time)
            resume_waiting(writer, resumed)  # a link may wait for the rule that this approved


def _decide(writer: ProjectWriter, event: Event[Command]) -> list[Decision]:
    if isinstance(event.data, WidenWindow):
        return [WindowWidened(repo=event.data.repo, days=event.data.days)]
    if isinstance(event.data, MarkDirectives):
        gone_at = event.time if event.data.gone else None
        return [DirectivesMarked(ids=event.data.ids, gone_at=gone_at)]
    if isinstance(event.data, TakeInRules):
        return take_in(event.data.rules, writer.rules.by_id(), writer.links.all())
    if isinstance(event.data, LinkCommand):
        ends = event.data.rule_id, event.data.target_id
        known = [rule_id for rule_id in ends if writer.rules.get(rule_id)]
        return decide_link(cast("Event[LinkCommand]", event), known, writer.links.all())
    if isinstance(event.data, RuleCommand):
        rule = writer.rules.get(event.data.rule_id)
        return _with_links(writer, decide_rule_command(cast("Event[RuleCommand]", event), rule))
    proposal = writer.proposals.get(named := proposal_named(event.data))
    names_one = not isinstance(event.data, ProposeRule)  # a forgotten rule may be written again
    if proposal is None and names_one and writer.documents.is_gone(Kind.PROPOSAL, named):
        # It must not wait: the proposal may come back, on evidence that nobody has seen.
        return [CommandRefused(command_id=event.id, reason="the proposal was merged or withdrawn")]
    rule_id = proposal.draft.rule_id if proposal else None
    rule = writer.rules.get(rule_id) if rule_id else None
    return _with_links(writer, decide_command(event, proposal, rule))


def _with_links(writer: ProjectWriter, decisions: list[Decision]) -> list[Decision]:
    """The links that a rule's content implies follow it, and end when it is retired."""
    match decisions[-1:]:
        case [ProposalApproved(rule=rule) | RuleRevised(rule=rule)]:
            pass
        case [RuleRestored(rule_id=rule_id)] if restored := writer.rules.get(rule_id):
            rule = restored
        case [RuleRetired(rule_id=rule_id)] if retired := writer.rules.get(rule_id):
            return decisions + detect_links(retired, (), writer.links.all())
        case _:
            return decisions
    return decisions + detect_links(rule, writer.rules.by_id().values(), writer.links.all())
