"""`rulewheel learn tasks` and `learn answer`."""

from typing import Annotated

import typer

from rulewheel.errors import BadInputError, OutageError, RulewheelError
from rulewheel_app.cli.enforce.thesaurus import compile_
from rulewheel_app.cli.open_input import opened
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, print_json, print_table, say

app = typer.Typer(help="Have a model read what people said, and learn rules.", no_args_is_help=True)
app.command("compile")(compile_)


@app.command()
def tasks(
    context: typer.Context,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for a reader. With --json, it is all that a model needs to answer."""
    from rulewheel_app.services.reading.take_answers import Reading

    with Reading(session_of(context).workspace) as reading:
        found = reading.tasks(limit)
    if as_json:
        print_json(found.as_sent())
    elif found.items:
        rows = (
            (task["id"], task["kind"], len(task.get("evidence") or task["edits"]))
            for task in found.items
        )
        print_table(["ID", "Kind", "Evidence"], rows)
    else:
        say("Nothing waits for a reader.")


@app.command()
def answer(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="JSON Lines of `id` and `answer`; - for stdin.")],
    reader: Annotated[str, typer.Option(help="Who answered, for the record.")] = "a reader",
) -> None:
    """Verify a reader's answers, and propose their lessons. A refusal says why, and exits 1."""
    from rulewheel_app.services.reading.take_answers import Reading
    from rulewheel_app.services.review.read_proposals import count_proposals
    from rulewheel_app.sources.answers import read_answers

    workspace, taken, refused = session_of(context).workspace, 0, 0
    with opened(file) as (stream, name), Reading(workspace) as reading:
        for row in read_answers(stream):
            try:
                if row.fault:
                    raise BadInputError(row.fault)
                if reading.was_answered(row.id):
                    say(f"{name}:{row.line}: task {row.id} has an answer already.")
                    continue
                reading.answer(reading.task(row.id), row.answer, reader)
                taken += 1
            except OutageError:
                raise
            except RulewheelError as error:
                say(f"{name}:{row.line}: refused{f' task {row.id[:16]}' * bool(row.id)}: {error}")
                refused += 1
    pending = counted(count_proposals(workspace), "proposal")
    print(f"{counted(taken, 'answer')} taken, {refused:,} refused. {pending} pending.")
    if refused:
        raise typer.Exit(1)
