"""`rulewheel import instructions`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.cli.capture.import_summary import Wait, finish, report_letter
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, say


def import_instructions(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Only these files, or those in these folders."),
    ] = None,
    wait: Wait = True,
    as_json: AsJson = False,
) -> None:
    """Read the directives in AGENTS.md, CLAUDE.md and the agents' other instruction files."""
    from rulewheel_app.services.capture.import_instructions import import_directives
    from rulewheel_app.sources.instructions.find_files import NAMES

    session = session_of(context)
    read = import_directives(session.workspace, Path.cwd(), paths or (), report_letter)
    for path, why in (read.left_out | read.unreadable).items():
        say(f"{path} was not read: {why}.")
    if holding := [path for path, count in read.files.items() if count]:
        say(f"Read {', '.join(holding) if len(holding) < 5 else counted(len(holding), 'file')}.")
    elif read.files:
        say(f"There is no directive outside Rulewheel's own block in {', '.join(read.files)}.")
    elif not (read.left_out or read.unreadable):
        say(f"There is no instruction file here. Rulewheel looked for {', '.join(NAMES)}.")
    session.mention_gone(read.gone)
    details = {name: value for name, value in asdict(read).items() if name != "tally"}
    finish(session, read.tally, wait, as_json, "directive", details)
    if holding:
        say("A sentence that is not unmistakable needs a reader: `rulewheel learn`.")
    else:
        say('Name a file to read, or say a rule with `rulewheel correct "..."`.')
    if read.unreadable:
        raise typer.Exit(1)
