"""`rulewheel doctor`."""

from dataclasses import asdict
from pathlib import Path

import typer

from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, print_json, print_table, say


def doctor(context: typer.Context, as_json: AsJson = False) -> None:
    """Find what fails in silence: hooks, the spool, the bundle and the servers."""
    from rulewheel_app.services.doctor.examine import examine

    results = list(examine(Path.cwd(), session_of(context).flags))
    problems = sum(result.status == "problem" for result in results)
    if as_json:
        print_json({"ok": not problems, "checks": [asdict(result) for result in results]})
    else:
        rows = ((r.status, r.check, f"{r.detail}. {r.cure or ''}") for r in results)
        print_table(("STATUS", "CHECK", "DETAIL"), rows)
    if problems:
        say(f"{counted(problems, 'problem')}.")
        raise typer.Exit(1)
