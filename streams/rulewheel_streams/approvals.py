"""Decide: people's commands."""

from collections.abc import Sequence
from typing import cast

from rulewheel.decisions.review import decide_command, proposal_named
from rulewheel.events.decisions import CommandResumed, Decision, ProposalDrafted, WindowWidened
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import Command, WidenWindow
from rulewheel_projections.sql.store import Writer
from rulewheel_streams.context import Context


def process_commands(context: Context, project: str, events: Sequence[Event[Command]]) -> int:
    added = 0
    with context.store.writing(project) as writer:
        for event in events:
            if writer.append([event]):
                decisions = _decide(writer, event)
                writer.decide(decisions, event.time, event)
                resume_waiting(writer, decisions)
                added += 1
    return added


def resume_waiting(writer: Writer, decisions: Sequence[Decision]) -> None:
    """Decide the commands that came before the proposals that these decisions made."""
    for drafted in decisions:
        if isinstance(drafted, ProposalDrafted):
            for command_id in writer.commands.waiting_for(drafted.proposal.id):
                event = cast("Event[Command]", writer.journal.get(Topic.APPROVALS, command_id))
                resumed = CommandResumed(command_id=command_id)
                writer.decide([resumed, *_decide(writer, event)], event.time)


def _decide(writer: Writer, event: Event[Command]) -> list[Decision]:
    if isinstance(event.data, WidenWindow):
        return [WindowWidened(repo=event.data.repo, days=event.data.days)]
    proposal = writer.proposals.get(proposal_named(event.data))
    rule_id = proposal.draft.rule_id if proposal else None
    return decide_command(event, proposal, writer.rules.get(rule_id) if rule_id else None)
