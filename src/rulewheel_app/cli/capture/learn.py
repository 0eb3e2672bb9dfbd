"""`rulewheel learn`, `learn tasks` and `learn answer`."""

from typing import Annotated

import typer

from rulewheel.errors import BadInputError, OutageError, RulewheelError
from rulewheel_app.cli.capture.read_tasks import BUDGET, SECONDS, have_tasks_read
from rulewheel_app.cli.enforce.thesaurus import compile_
from rulewheel_app.cli.open_input import opened
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, print_json, print_table, say

app = typer.Typer(help="Have a model read what people said, and learn rules.")
app.command("compile")(compile_)


@app.callback(invoke_without_command=True)
def learn(
    context: typer.Context,
    client: Annotated[
        str | None,
        typer.Option(
            "--with",
            metavar="claude|codex|gemini",
            help="The client to read with. Default: the `model` setting, or a client on the PATH.",
        ),
    ] = None,
    budget: Annotated[int, typer.Option(min=1, help="The most tokens to send.")] = BUDGET,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86_400, help="Seconds to wait for one reply.")
    ] = SECONDS,
    yes: Annotated[bool, typer.Option("--yes", help="Agree to send the tasks.")] = False,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take that consent back.")] = False,
) -> None:
    if context.invoked_subcommand:
        return
    session = session_of(context)
    if withdraw:
        from rulewheel_app.services.reading.choose_reader import choose_reader, set_consent

        reader = choose_reader(session.bare_workspace, client, timeout)
        set_consent(session.bare_workspace, reader, False)
        print(f"What people said is no longer sent to {reader.name}.")
    elif (tally := have_tasks_read(session, client, budget, timeout, yes)) and tally.failed:
        raise typer.Exit(1)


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
