"""`rulewheel import transcripts`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel.errors import BadInputError
from rulewheel_app.cli.capture.import_summary import Wait, finish
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, say


def transcripts(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders, in place of this project's own.")
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also read the files that have not changed.")
    ] = False,
    wait: Wait = True,
    as_json: AsJson = False,
) -> None:
    """Find the corrections in past chats: the agents' own, and those that SpecStory saved."""
    from rulewheel_app.services.capture.import_chats import NONE_FOUND, import_transcripts

    session = session_of(context)
    with progress() as report:
        tally = import_transcripts(
            session.workspace, Path.cwd(), paths or None, lambda *n: report("Chats", *n), again
        )
    if tally.transcripts or tally.unchanged:
        extras = {
            f"{tally.unchanged:,} had not changed": tally.unchanged,
            f"skipped {counted(tally.damaged_lines, 'damaged line')}": tally.damaged_lines,
        }
        read = f"{counted(tally.prompts, 'prompt')} in {counted(tally.transcripts, 'transcript')}"
        say("; ".join([f"Read {read}", *filter(extras.get, extras)]) + ".")
    elif paths:
        raise BadInputError(NONE_FOUND)
    else:
        say("Found no chat that began in this project. Name any files or folders to read.")
    finish(session, tally, wait, as_json)
