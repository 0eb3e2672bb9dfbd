"""Commands on the journal and the state."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.open_input import opened
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import session_of
from rulewheel_app.terminal import counted, say


def drain(context: typer.Context) -> None:
    """Process what is waiting, or in a cluster wait for the workers to."""
    from rulewheel_app.services.spool.foreground import take_spool

    session = session_of(context)
    take_spool(session.bare_workspace, Path.cwd(), asked=True)
    workspace = session.workspace
    with progress() as report:
        workspace.settle_all(report, others_too=True)


def sweep(context: typer.Context) -> None:
    """Run the daily clustering sweep now, over every cluster."""
    from rulewheel_app.services.admin.upkeep import sweep_now

    drain(context)
    merges = sweep_now(session_of(context).workspace)
    drain(context)
    print(f"{counted(merges, 'merge')}.")


def export(context: typer.Context) -> None:
    """Print the project's whole journal as JSON Lines."""
    from rulewheel_app.services.admin.export_import import export_journal

    workspace = session_of(context).workspace
    count = export_journal(workspace, sys.stdout.buffer)
    say(f"Exported {counted(count, 'event')} of project {workspace.project}.")


def import_journal(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="What `rulewheel export` printed; - for stdin.")],
) -> None:
    """Add an exported journal to this project."""
    from rulewheel_app.services.admin import export_import

    workspace = session_of(context).workspace
    with opened(file) as (stream, name):
        result = export_import.import_journal(workspace, stream, name)
    added = counted(result.added + len(result.undecided), "event")
    print(
        f"Imported {added} into project {workspace.project}; {result.known:,} were already there."
    )
    if result.forgotten:
        say(f"Forgot {counted(result.forgotten, 'correction')}, as one side had.")
        sync_after_change(session_of(context).workspace)


def digest(context: typer.Context) -> None:
    """Print one hash of all that the project knows."""
    from rulewheel_app.services.admin.upkeep import digest_of

    session = session_of(context)
    print(digest_of(session.workspace))
    session.mention_backlog()
