"""A project's journal as JSON Lines, and back."""

from collections.abc import Iterator
from typing import BinaryIO

from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.changes import PublicChange
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.wire import decode
from rulewheel.limits import MAX_ROW_BYTES
from rulewheel.text.decode import is_damaged, text_stream
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.transfer import Imported, import_events


def export_journal(workspace: Workspace, output: BinaryIO) -> int:
    """Events that still wait in the inbox come last. Returns the number of lines."""
    # Read first: an event that is processed meanwhile is then there twice, which does no harm.
    waiting, count = workspace.deployment.log.waiting(workspace.project), 0
    with workspace.reading() as state:
        for body in state.journal.bodies():
            output.write(f"{body}\n".encode())
            count += 1
    output.writelines(record + b"\n" for record in waiting)
    return count + len(waiting)


def import_journal(workspace: Workspace, source: BinaryIO, name: str) -> Imported:
    """All of it or none: a step cannot be left out without changing the ones after it."""
    now = workspace.deployment.clock()
    with workspace.deployment.store.writing(workspace.project) as writer:
        had_its_own = writer.corrections.total() > 0
        imported = import_events(writer, _events(source, name), workspace.actor, now)
        if not (imported.added or imported.known or imported.undecided):
            raise BadInputError(f"{name} holds no events")
        undecided = [admit(event) for event in imported.undecided]
    if imported.forgotten:
        from rulewheel_app.services.admin.forget import clear_home
        from rulewheel_streams.processors.forget import purge

        purge(workspace.deployment.context)
        clear_home(workspace, ())
    if undecided:
        workspace.deployment.append(undecided)
        workspace.deployment.settle(workspace.project)
    if had_its_own and imported.added:
        # Each side may have a cluster for one lesson, and the daily sweep looks only at new ones.
        from rulewheel_streams.jobs.sweep import sweep

        sweep(workspace.deployment.context, workspace.project)
        workspace.deployment.settle(workspace.project)
    return imported


def _events(source: BinaryIO, name: str) -> Iterator[Event[Payload]]:
    text, number = text_stream(source), 0
    while line := text.readline(MAX_ROW_BYTES):
        number += 1
        try:
            if len(line) == MAX_ROW_BYTES or is_damaged(line):
                raise BadInputError("the line is too long, or is not text")
            if line.strip():
                if isinstance((event := decode(line)).data, PublicChange):
                    raise BadInputError(f"{event.data.TYPE} is no part of a journal")
                yield event
        except BadInputError as error:
            raise BadInputError(f"{name}:{number}: {error}; nothing was imported") from error
