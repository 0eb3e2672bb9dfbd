"""Forget: the commands that change the journal, taken in order with the others."""

from collections.abc import Sequence
from itertools import groupby

from rulewheel.events.envelope import Event
from rulewheel.events.forget import Forget, ForgetCorrections
from rulewheel.events.inputs import Command
from rulewheel_projections.forget import forget_corrections, forget_project
from rulewheel_projections.sql.arrivals import new_among
from rulewheel_streams.context import Context
from rulewheel_streams.processors.approvals import process_commands


def process_any_commands(context: Context, project: str, events: Sequence[Event[Command]]) -> int:
    added = 0
    for forgets, some in groupby(events, key=lambda event: isinstance(event.data, Forget)):
        if forgets:
            added += sum(_forget(context, project, event) for event in some)
            # Even for a repeat: the process may have died between the commit and this.
            purge(context)
        else:
            added += process_commands(context, project, list(some))
    return added


def purge(context: Context) -> None:
    if not context.store.database.purge():
        context.notify(
            "Another program is reading the database, so its files may still hold what was "
            "forgotten. Close that program, and run `rulewheel forget` again."
        )


def _forget(context: Context, project: str, sent: Event[Command]) -> bool:
    command = sent.data
    with context.store.writing(project) as writer:
        (event,) = new_among(writer.journal, [sent])
        if not (event and writer.append([event])):
            return False
        if isinstance(command, ForgetCorrections):
            ids = set(command.correction_ids)
            if command.spare:  # a reader may have found a lesson in one meanwhile
                ids &= {*writer.readings.spare(), *writer.corrections.unread()}
            done = forget_corrections(writer, ids, command.actor, event.time, spare=command.spare)
        else:
            done = forget_project(writer, command.actor, event.time)
        writer.decide([done], event.time, event)
    return True
