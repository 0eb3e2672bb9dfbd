"""`rulewheel rules pause` and `resume`."""

from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.durations import duration_in
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review.change_rule import change
from rulewheel_app.cli.session import AsJson, RuleId, session_of
from rulewheel_app.terminal import SHORT_ID, print_json, say

if TYPE_CHECKING:
    from rulewheel_app.services.rules.pause_rule import LocalPauses

app = typer.Typer()
_LONGEST = timedelta(days=30)
_LONGEST_REASON = 1000


@app.command()
def pause(
    context: typer.Context,
    rule_id: RuleId,
    duration: Annotated[
        str, typer.Option("--for", metavar="DURATION", help="Such as 30m, 2h or 1d.")
    ] = "turn",
    reason: Annotated[str, typer.Option(help="Why, for the record.")] = "",
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Commit the pause, so that it holds in every clone.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Let your agents past a rule, for a turn or a time. It counts against the rule."""
    span, pauses = _span(duration), pauses_of(context)
    why = reason.strip()[:_LONGEST_REASON] or "The person paused the rule."
    if everyone:
        if span is None:
            raise WrongCallError("--everyone needs a time, such as --for 2d")
        _pause_everywhere(context, rule_id, span, why, as_json)
        return
    id_ = pauses.pause(rule_id, span, why)
    if as_json:
        until = pauses.until(id_)
        ends = {"paused_until": until and until.isoformat(), "for_a_turn": span is None}
        print_json({"rule_id": id_} | ends)
    else:
        print(f"Rule {id_[:SHORT_ID]} is {pauses.in_words(id_)}.")
        say(f"The override is on its record. `rulewheel rules resume {id_[:SHORT_ID]}` ends it.")


@app.command()
def resume(context: typer.Context, rule_id: RuleId, as_json: AsJson = False) -> None:
    """End a pause: your own, or else the one for everyone."""
    id_, was_paused = (pauses := pauses_of(context)).resume(rule_id)
    if not was_paused and pauses.for_everyone(id_):
        _pause_everywhere(context, id_, None, "The person ended the pause.", as_json)
        return
    if as_json:
        print_json({"rule_id": id_, "was_paused": was_paused})
    else:
        print(f"Rule {id_[:SHORT_ID]} {'holds again' if was_paused else 'was not paused'}.")


def _pause_everywhere(
    context: typer.Context, rule_id: str, span: timedelta | None, reason: str, as_json: bool
) -> None:
    workspace = session_of(context).workspace
    until = span and (workspace.deployment.clock() + span).replace(microsecond=0)
    rule = change(context, rule_id, lambda one: one.pause(reason, until or None), as_json)
    if as_json:
        ends = {"paused_until": until.isoformat()} if until else {"was_paused": True}
        print_json({"rule_id": rule.id, "for_everyone": True} | ends)
    else:
        state = f"is paused until {until:%Y-%m-%d %H:%M} UTC" if until else "holds again"
        print(f"Rule {rule.id[:SHORT_ID]} {state}, for everyone who gets this change.")
    sync_after_change(workspace)


def pauses_of(context: typer.Context) -> "LocalPauses":
    from rulewheel_app.services.rules.pause_rule import LocalPauses

    return LocalPauses(session_of(context).here.workspace, Path.cwd())


def _span(text: str) -> timedelta | None:
    if text == "turn":
        return None
    if (span := duration_in(text, _LONGEST)) is None:
        raise WrongCallError(
            f"--for takes `turn`, or a time of up to {_LONGEST.days} days, such as 30m, 2h or 1d"
        )
    return span
