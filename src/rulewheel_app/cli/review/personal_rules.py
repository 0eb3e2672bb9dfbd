"""`rulewheel personal`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.cli.open_input import opened
from rulewheel_app.cli.review.confirm_incoming import Approve, confirm_incoming
from rulewheel_app.cli.session import AsJson, session_of, turn_personal
from rulewheel_app.terminal import counted, say

app = typer.Typer(help="Carry your personal rules to another machine.", no_args_is_help=True)


@app.command("export")
def export_rules(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="A new file. [default: print them]")] = None,
) -> None:
    """Write your personal rules as one file, without their evidence or findings."""
    from rulewheel_app.services.personal.transfer import exported

    turn_personal(context)
    text, count = exported(session_of(context).workspace)
    if file is None:
        print(text, end="")
        return
    with file.open("x", encoding="utf-8") as stream:
        stream.write(text)
    say(f"Wrote {counted(count, 'rule')} to {file}.")


@app.command("import")
def import_rules(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="One that `personal export` wrote, or -.")],
    approve: Approve = None,
    as_json: AsJson = False,
) -> None:
    """Preview the rules in such a file, and take them once you approve."""
    from rulewheel_app.services.personal import transfer

    turn_personal(context)
    session = session_of(context)
    with opened(file) as (stream, name):
        data = stream.read(transfer.LARGEST_FILE + 1)
    personal = session.workspace
    incoming = transfer.preview_import(personal, session.here.workspace, name, data)
    if confirm_incoming(incoming, approve, as_json, lambda: transfer.take(personal, incoming)):
        say(f"Added {counted(len(incoming.rules), 'personal rule')}.")
