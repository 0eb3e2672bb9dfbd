"""`rulewheel import github`."""

import re
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rulewheel.errors import OutageError, WrongCallError
from rulewheel_app.cli.capture.import_summary import Wait, finish, report_letter
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.cli.shared_options import date_in
from rulewheel_app.terminal import counted, say


def import_github(
    context: typer.Context,
    repository: Annotated[str, typer.Argument(metavar="OWNER/REPO")],
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Skip earlier merges.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="Read at most this many; 0 for all.")] = 200,
    pr: Annotated[
        list[int] | None, typer.Option(min=1, metavar="NUMBER", help="Only this. Repeat for more.")
    ] = None,
    wait: Wait = True,
    as_json: AsJson = False,
) -> None:
    """Mine merged pull requests for what people corrected, and what reviewers asked for."""
    from rulewheel.events.pull_requests import REPOSITORY_PATTERN
    from rulewheel_app.services.capture.capture_rows import Capture
    from rulewheel_app.services.capture.import_pull_requests import Wanted, import_pulls
    from rulewheel_app.sources.github.client import GitHubClient
    from rulewheel_app.sources.github.token_choice import token_for
    from rulewheel_app.sources.github.webhook import SOURCE

    session = session_of(context)
    name = re.sub(r"^(?:https://|git@)github\.com[/:]|(?:\.git)?/?$", "", repository)
    if not re.fullmatch(REPOSITORY_PATTERN, name):
        raise WrongCallError("name the repository as OWNER/REPO")
    wanted = Wanted(date_in(since), limit or None, pr or ())
    token = token_for(session.settings, Path.cwd())
    if not token:
        say("No github_token: GitHub allows 60 requests an hour, and hides force-pushes.")
    capture = Capture(session.workspace, SOURCE, report_letter, strict_ids=False)
    with (
        closing(GitHubClient(session.settings.github_api_url, token, _pause)) as client,
        progress() as report,
    ):
        reading = import_pulls(
            session.workspace, client, name, wanted, capture, partial(report, "Pull requests")
        )
    earlier = f"; {reading.earlier:,} were read before" if reading.earlier else ""
    more = " There are more: run it again, or raise --limit." if reading.more else ""
    say(f"Read {counted(reading.read, 'pull request')}{earlier}.{more}")
    finish(session, capture.tally, wait, as_json)


def _pause(error: OutageError, seconds: float) -> None:
    say(f"{error}. Trying again in {seconds:,.0f} s; an interrupted import resumes where it was.")
    time.sleep(seconds)
