"""`rulewheel meta`."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import SHORT_ID, inert, print_items, print_model, print_table, say

if TYPE_CHECKING:
    from rulewheel_app.services.reports.meta_steps import MetaStepView

app = typer.Typer(help="Check how the agents and the rules fare.", no_args_is_help=True)


@app.command()
def run(context: typer.Context, as_json: AsJson = False) -> None:
    """Run one step now. Exits 1 if a rule that is configured as `fail` fails."""
    from rulewheel.meta.chosen_rules import check_rules
    from rulewheel_app.services.reports.meta_steps import step_now

    session = session_of(context)
    check_rules(session.settings.meta_loop)
    step = step_now(session.workspace)
    if as_json:
        print_model(step)
    elif step.verdicts:
        _print_step(step)
    else:
        say("No meta rule is enabled. `rulewheel meta rules` lists them.")
    raise typer.Exit(step.blocked)


@app.command()
def steps(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many to show.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Show the latest steps, the newest first."""
    from rulewheel_app.services.reports.meta_steps import past_steps

    found, total = past_steps(session_of(context).workspace, limit)
    if as_json:
        print_items(found, total)
        return
    if not found:
        say("No step yet. `rulewheel meta run` takes one.")
    for number, step in enumerate(found):
        print("\n" * bool(number) + f"{step.ran_at:%F %T %Z}")
        _print_step(step)


@app.command()
def rules(context: typer.Context, as_json: AsJson = False) -> None:
    """List the meta rules that are enabled, and those that could be."""
    from rulewheel_app.services.reports.meta_rules import meta_rules

    found = meta_rules(session_of(context).settings.meta_loop)
    if as_json:
        print_items(found)
    else:
        rows = (
            (r.name, r.kind, r.severity if r.enabled else "off", _pairs(r.params)) for r in found
        )
        print_table(("RULE", "KIND", "SEVERITY", "PARAMETERS"), rows)


def _print_step(step: "MetaStepView") -> None:
    rows = (
        (one.rule, one.severity, one.error or one.reason or _pairs(one.details))
        for one in step.verdicts
    )
    print_table(("RULE", "VERDICT", "DETAILS"), rows)
    for proposal in step.proposals:
        print(inert(f"Proposed {proposal.id[:SHORT_ID]}. {proposal.summary}"))
    if step.blocked:
        print(inert(f"Blocked by {', '.join(step.blocked_by)}: no proposal entered the queue."))
    for proposal in step.blocked_proposals:
        print(inert(f"Held back from {proposal.rule}. {proposal.summary}"))


def _pairs(values: Mapping[str, object]) -> str:
    return " ".join(f"{name}={_brief(value)}" for name, value in values.items())


def _brief(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 4):.12g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
