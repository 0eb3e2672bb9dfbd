"""`rulewheel dead-letters`."""

from typing import Annotated

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import SHORT_ID, counted, print_list

app = typer.Typer(help="See and retry what was set aside.", no_args_is_help=True)
Ids = Annotated[list[str] | None, typer.Argument(help="Ids or unique prefixes. None means all.")]


@app.command("list")
def list_letters(context: typer.Context, as_json: AsJson = False) -> None:
    """List what was set aside, and why."""
    from rulewheel_app.services.admin.dead_letters import chosen_letters

    letters = chosen_letters(session_of(context).workspace, ())
    header, none = "ID, ORIGIN, REASON", "Nothing has been set aside."
    print_list(letters, as_json, header, lambda d: (d.id[:SHORT_ID], d.origin, d.reason), none)


@app.command()
def retry(context: typer.Context, ids: Ids = None) -> None:
    """Process again the events that failed."""
    from rulewheel_app.services.admin import dead_letters

    workspace = session_of(context).workspace
    chosen = dead_letters.chosen_letters(workspace, ids or ())
    sent = dead_letters.retry(workspace, chosen)
    print(f"Retried {counted(sent, 'event')}.")
    if failed := workspace.failures():
        raise RulewheelError(f"{counted(failed, 'event')} failed again")
    if sent < len(chosen):
        left = counted(len(chosen) - sent, "letter")
        raise RulewheelError(
            f"{left} held no valid event: mend each at its origin, and send it again"
        )


@app.command()
def discard(context: typer.Context, ids: Ids = None) -> None:
    """Take letters off the list."""
    from rulewheel_app.services.admin import dead_letters

    workspace = session_of(context).workspace
    chosen = dead_letters.chosen_letters(workspace, ids or ())
    dead_letters.discard(workspace, chosen)
    print(f"Discarded {counted(len(chosen), 'letter')}.")
