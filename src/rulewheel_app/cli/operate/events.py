"""`rulewheel events`."""

from typing import Annotated

import typer

from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import inert, print_model

app = typer.Typer(help="See what became of an event that was sent.", no_args_is_help=True)


@app.command()
def show(
    context: typer.Context,
    event_id: Annotated[str, typer.Argument(metavar="ID", help="The event's whole id.")],
    source: Annotated[str, typer.Option(help="The source that it was sent with.")],
    as_json: AsJson = False,
) -> None:
    """Print its receipt: waiting, applied or refused. Exit 1 if it was refused or never came.

    It looks in every project, unless --project names one.
    """
    from rulewheel.events.identity import Identity
    from rulewheel_app.services.reports.receipts import Inquiry, receipt_for

    session = session_of(context)
    named = session.flags.get("project")
    inquiry = Inquiry(Identity(source, event_id), lambda project: named in (None, project))
    receipt = receipt_for(session.workspace.deployment, inquiry)
    if as_json:
        print_model(receipt)
    else:
        fields = receipt.model_dump(exclude={"id", "source"})
        for name, value in (fields | (fields.pop("led_to") or {})).items():
            if value and name != "led_to":
                text = ", ".join(value) if isinstance(value, tuple) else value
                print(inert(f"{name.replace('_', ' ').capitalize()}: {text}"))
    raise typer.Exit(int(receipt.status == "refused"))
