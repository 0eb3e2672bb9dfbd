"""`rulewheel import git`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.capture.import_summary import Wait, finish, report_letter
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.cli.shared_options import date_in
from rulewheel_app.terminal import counted, say


def import_git(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="The repository.")] = Path(),
    all_authors: Annotated[
        bool, typer.Option("--all-authors", help="Take any small edit, whoever wrote the line.")
    ] = False,
    agent: Annotated[
        list[str] | None, typer.Option(help="More text that marks an agent's commit.")
    ] = None,
    window: Annotated[
        str | None, typer.Option(metavar="DAYS", help="A wider span for three corrections.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Skip older commits.")] = None,
    revision: Annotated[str, typer.Option(help="The branch or commit to read.")] = "HEAD",
    wait: Wait = True,
    as_json: AsJson = False,
) -> None:
    """Mine a repository's history for people's edits to lines that an agent wrote."""
    from rulewheel_app.services.capture.capture_rows import Capture
    from rulewheel_app.services.capture.import_git import import_history
    from rulewheel_app.sources.history.commit_corrections import GitHistory, Mining

    session = session_of(context)
    if window is not None and not window.removesuffix("d").isdecimal():
        raise WrongCallError("--window takes a number of days")
    start = date_in(since)
    days = int(window.removesuffix("d")) if window else None
    mining = Mining(all_authors, (*session.settings.agents, *(agent or ())), days, start, revision)
    with GitHistory(path, mining) as history, progress() as report:
        capture = Capture(session.workspace, "rulewheel/git", report_letter, strict_ids=False)
        read, earlier = import_history(
            session.workspace, history, mining, capture, lambda *counts: report("Commits", *counts)
        )
    say(
        f"Read {counted(read, 'commit')}" + (f"; {earlier:,} were read before." if earlier else ".")
    )
    if skipped := [f"{skip} ({count:,})" for skip, count in history.skipped.most_common()]:
        say(f"Skipped: {'; '.join(skipped)}.")
    if not (all_authors or history.agent_commits):
        say("No commit is marked as an agent's. Try --agent TEXT, or --all-authors.")
    finish(session, capture.tally, wait, as_json)
