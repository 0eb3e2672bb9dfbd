"""`rulewheel rebuild` and `rulewheel reconcile`."""

from dataclasses import asdict
from typing import Annotated

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.cli.shared_options import date_in
from rulewheel_app.terminal import counted, inert, print_json, print_table, say

Stores = Annotated[
    list[str] | None, typer.Argument(help="Any of state, search and graph. None means all.")
]


def rebuild(
    context: typer.Context,
    stores: Stores = None,
    from_topics: Annotated[
        bool, typer.Option("--from-topics", help="First restore Postgres from Kafka.")
    ] = False,
    project: Annotated[str | None, typer.Option(help="Only this project.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Read the topics from this time on.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what the topics would add.")
    ] = False,
) -> None:
    """Rebuild the projections of every project from the journal. No model is called."""
    from rulewheel_app.services.admin.repair_stores import StoreRepair

    if (since or dry_run) and not from_topics:
        raise WrongCallError(
            "--since and --dry-run need --from-topics. "
            "`rulewheel reconcile --check` says what a rebuild would change."
        )
    with progress() as report:
        repair = StoreRepair(session_of(context).bare_workspace.deployment, stores or (), report)
        restore = repair.rehearse_restore if dry_run else repair.restore
        for line in restore(project, date_in(since)) if from_topics else repair.rebuild(project):
            print(inert(line), flush=True)


def reconcile(
    context: typer.Context,
    stores: Stores = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit 1 on drift or unread input.")
    ] = False,
    accept_journal: Annotated[
        bool, typer.Option("--accept-journal", help="Keep changed events that have no original.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Name the missing, stale and extra records of every project, and rebuild what has any."""
    from rulewheel_app.services.admin.repair_stores import STATE, StoreRepair
    from rulewheel_app.services.monitoring.inputs import InputReader, Inputs

    if check and accept_journal:
        raise WrongCallError("give --check or --accept-journal, not both")
    deployment = session_of(context).bare_workspace.deployment
    with progress() as report:
        repair = StoreRepair(deployment, stores or (), report)
        for line in repair.accept_journal() if accept_journal else ():
            say(line)
        drift = repair.drift()
        inputs = InputReader(deployment).read() if check and STATE in repair.stores else Inputs()
        if as_json:
            waiting = {"waiting": inputs.waiting} if inputs.waiting else {}
            print_json({"items": [asdict(one) for one in drift], "total": len(drift)} | waiting)
        elif drift:
            print_table(
                ("STORE", "PROJECT", "FAULT", "KIND", "ID"), (asdict(one).values() for one in drift)
            )
        else:
            print(f"No drift in {', '.join(repair.stores)}.")
        for line in () if check else repair.mend(drift):
            say(line)
    for topic, count in inputs.waiting.items():
        say(f"Not yet handled, and so not checked: {counted(count, 'event')} on {topic}.")
    for fault in (faults := inputs.faults(deployment.settings.wait_timeout)):
        say(f"{fault[0].upper()}{fault[1:]}.")
    if check and drift:
        say(f"{counted(len(drift), 'record')} drifted. `rulewheel reconcile` mends them.")
    if check and (drift or faults):
        raise typer.Exit(1)
