"""`rulewheel ingest` and `corrections`."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from rulewheel_app.cli.capture.import_summary import Wait, finish, report_letter
from rulewheel_app.cli.open_input import opened
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import print_json, print_table, say

corrections = typer.Typer(help="See what has been captured.", no_args_is_help=True)


def ingest(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="JSON Lines, a JSON array or CSV; - for stdin.")],
    wait: Wait = True,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date like 01/02/2025.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Take in a file of corrections. Bad rows are set aside, and the exit code is then 1."""
    from rulewheel_app.services.capture.capture_rows import Capture
    from rulewheel_app.sources.files.reader import read_rows

    session = session_of(context)
    with opened(file) as (stream, name), progress() as report:
        capture = Capture(session.workspace, "rulewheel/ingest", report_letter)
        for count, row in enumerate(read_rows(stream, name, date_order=date_order), 1):
            capture.add(row)
            report("Reading", count, 0)
        capture.flush()
    finish(session, capture.tally, wait, as_json)


@corrections.command("list")
def list_corrections(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="How many to show.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List the newest corrections, and how each was classed."""
    from rulewheel_app.services.capture import read_corrections

    session = session_of(context)
    items = read_corrections.newest_corrections(session.workspace, limit)
    total = read_corrections.count_corrections(session.workspace)
    session.mention_backlog()
    if as_json:
        rows = [asdict(item) | {"occurred_at": item.occurred_at.isoformat()} for item in items]
        print_json({"items": rows, "total": total})
    elif items:
        table = (
            (c.id, c.occurred_at.date(), c.correction_type or "-", c.analysis_type, label)
            for c in items
            for label in [read_corrections.label_of(session.workspace, c)]
        )
        print_table(("ID", "DATE", "TYPE", "CLASS", "PATH OR TEXT"), table)
    else:
        say("No corrections yet. Try `rulewheel ingest FILE` or `rulewheel import git`.")
