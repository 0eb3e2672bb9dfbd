"""What `rulewheel learn` does: ask for consent, have a reader read, and say what came of it."""

from typing import TYPE_CHECKING

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import Session
from rulewheel_app.terminal import SHORT_ID, counted, in_terminal, print_table, say

if TYPE_CHECKING:
    from rulewheel.domain.model_ports import RemoteReader
    from rulewheel_app.services.reading.read_tasks import Tally
    from rulewheel_app.services.workspace import Workspace

BUDGET, SECONDS = 200_000, 300
_MOST_LISTED = 10


def have_tasks_read(
    session: Session,
    client: str | None = None,
    budget: int = BUDGET,
    seconds: float = SECONDS,
    yes: bool = False,
    then_reviews: bool = False,
) -> "Tally | None":
    """None if nothing waits, or the person says no. Raises RulewheelError if it cannot start."""
    from rulewheel_app.services.reading.choose_reader import choose_reader, has_consent
    from rulewheel_app.services.reading.read_tasks import read_tasks
    from rulewheel_app.services.reading.take_answers import Reading, require_own_journal

    workspace = session.workspace
    require_own_journal(workspace)
    waiting = len(Reading(workspace).waiting())
    if waiting or yes:  # a team agrees before its workers have anything to read
        reader = choose_reader(workspace, client, seconds)
        if not (has_consent(workspace, reader) or _agrees(workspace, reader, waiting, budget, yes)):
            say("Nothing was sent.")
            return None
    if not waiting:
        say("Nothing waits for a reader. `rulewheel import --help` lists what can be brought in.")
        return None
    say(f"Reading {counted(waiting, 'task')} with {reader.name}, within {budget:,} tokens.")
    with progress() as report:

        def show(tally: "Tally") -> None:
            report(f"Reading, {_sent(tally)}", tally.answered + tally.failed, tally.tasks)

        tally = read_tasks(workspace, reader, budget, show)
    _sum_up(workspace, tally, budget, then_reviews)
    return tally


def _agrees(
    workspace: "Workspace", reader: "RemoteReader", waiting: int, budget: int, yes: bool
) -> bool:
    from rulewheel_app.services.reading.choose_reader import WHAT_IS_SENT, set_consent

    say(f"{counted(waiting, 'task')} now, and this project's later ones, would be sent")
    say(f"to {reader.recipient}. With secrets redacted, they hold:")
    for part in WHAT_IS_SENT:
        say(f"  - {part}")
    say(f"This run stops at about {budget:,} tokens.")
    if not (yes or in_terminal()):
        raise RulewheelError("nothing was sent. To agree, run this in a terminal, or add --yes")
    if agrees := yes or typer.confirm("Send them?", default=False, err=True):
        set_consent(workspace, reader, True)
    return agrees


def _sent(tally: "Tally") -> str:
    return f"{'about ' * tally.is_estimate}{tally.tokens:,} tokens sent"


def _sum_up(workspace: "Workspace", tally: "Tally", budget: int, then_reviews: bool) -> None:
    from rulewheel.domain.proposals import Status
    from rulewheel_app.services.review.read_proposals import list_proposals

    print(
        f"{tally.answered:,} of {counted(tally.tasks, 'task')} read; {_sent(tally)}, "
        f"{max(0, budget - tally.tokens):,} of the budget left."
    )
    new = [one for one in list_proposals(workspace, Status.PENDING) if one.id in tally.proposed]
    if new and not then_reviews:
        rows = ((one.id[:SHORT_ID], one.check.kind, one.statement) for one in new[:_MOST_LISTED])
        print_table(["ID", "Check", "Statement"], rows)
        print(f"{counted(len(new), 'proposal')} new or changed. Next: `rulewheel review`.")
    elif tally.answered and not new:
        print("Nothing new was proposed.")
    if tally.left:
        why = "the next task would pass --budget" if tally.is_out_of_budget else tally.stopped
        left = f"{counted(tally.left, 'task')} left: run `rulewheel learn` again to go on."
        say(f"Stopped, since {why}. {left}" if why else left)
