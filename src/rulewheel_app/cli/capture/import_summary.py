"""What the commands that bring in corrections share."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.session import Session
from rulewheel_app.terminal import counted, print_json, say

if TYPE_CHECKING:
    from rulewheel.events.dead_letter import DeadLetter
    from rulewheel_app.services.capture.capture_rows import CaptureCounts

Wait = Annotated[
    bool, typer.Option(help="Wait for the proposals, or only until the corrections are durable.")
]


def report_letter(letter: "DeadLetter") -> None:
    say(f"{letter.origin}: {letter.reason}")


def finish(
    session: Session,
    tally: "CaptureCounts",
    wait: bool,
    as_json: bool,
    noun: str = "correction",
    more_json: Mapping[str, object] | None = None,
) -> None:
    from rulewheel_app.services.review.read_proposals import count_proposals

    workspace = session.workspace
    if wait:
        with progress() as report:
            workspace.settle(report)
    tally.set_aside += workspace.failures()
    pending = None if session.in_a_team else count_proposals(workspace)
    if as_json:
        print_json(asdict(tally) | {"pending_proposals": pending, **(more_json or {})})
    else:
        extras = {"already known": tally.known, "set aside": tally.set_aside}
        extras |= {"more kept for a reader": tally.kept_for_a_reader}
        details = "".join(f", {count:,} {label}" for label, count in extras.items() if count)
        print(f"{counted(tally.added, noun)} added{details}.")
        if pending is None:
            print("They went to the team's server.")
        elif wait:
            print(
                f"{counted(pending, 'proposal')} pending"
                + (": `rulewheel review`." if pending else ".")
            )
            if not pending and noun == "correction":  # directives have their own advice
                say(_why_no_proposal(session, tally))
    if tally.set_aside:
        say("`rulewheel dead-letters list` shows what was set aside.")
        raise typer.Exit(1)


def _why_no_proposal(session: Session, tally: "CaptureCounts") -> str:
    by_hand = '`rulewheel correct "..."` proposes a rule in your own words.'
    if not (tally.added or tally.kept_for_a_reader):
        cause = "Nothing was new" if tally.known else "No correction was found"
        return f"{cause}. `rulewheel import instructions` reads your written rules. {by_hand}"
    from rulewheel_app.services.capture.read_corrections import why_nothing_is_proposed

    return f"{why_nothing_is_proposed(session.workspace)} {by_hand}"
