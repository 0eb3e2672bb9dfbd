"""`rulewheel record`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel_app.cli.review.rule_options import built
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.cli.shared_options import with_shared_options
from rulewheel_app.terminal import print_json, say

if TYPE_CHECKING:
    from rulewheel.events.verdicts import Activity

app = typer.Typer(help="Record how the agents fare, and what reached them.", no_args_is_help=True)
Agent = Annotated[str | None, typer.Option(help="Which agent it was.")]
Wait = Annotated[bool, typer.Option(help="With --no-wait, return once the event is durable.")]


@dataclass(frozen=True)
class ActivityOptions:
    agent: Agent = None
    conversation: Annotated[str | None, typer.Option(help="The conversation's id.")] = None
    id: Annotated[str | None, typer.Option(help="From the source. The same id counts once.")] = None
    wait: Wait = True
    as_json: AsJson = False

    def record(self, context: typer.Context, kind: "type[Activity]", **fields: object) -> None:
        from rulewheel_app.services.capture.activity import record_activity

        activity, workspace = built(kind, **fields, **vars(self)), session_of(context).workspace
        _report(record_activity(workspace, activity, self.id, self.wait), self.as_json)


@app.command()
@with_shared_options
def task(
    context: typer.Context,
    outcome: Annotated[Literal["succeeded", "failed"], typer.Argument(case_sensitive=False)],
    task: Annotated[str | None, typer.Option(help="The task's name.")] = None,
    *,
    options: ActivityOptions,
) -> None:
    """Record how a task ended."""
    from rulewheel.events.verdicts import TaskFinished

    options.record(context, TaskFinished, outcome=outcome, task=task)


@app.command("tool-failure")
@with_shared_options
def tool_failure(
    context: typer.Context,
    tool: str,
    call: Annotated[str | None, typer.Option(help="What retries share, such as a command.")] = None,
    *,
    options: ActivityOptions,
) -> None:
    """Record that a call of a tool failed."""
    from rulewheel.events.verdicts import ToolFailed

    options.record(context, ToolFailed, tool=tool, call=call)


@app.command()
@with_shared_options
def spend(
    context: typer.Context,
    amount: Annotated[float, typer.Argument(help="In whichever unit the project budgets in.")],
    budget: Annotated[float | None, typer.Option(help="What it was expected to cost.")] = None,
    *,
    options: ActivityOptions,
) -> None:
    """Record what some work cost."""
    from rulewheel.events.verdicts import SpendRecorded

    options.record(context, SpendRecorded, amount=amount, budget=budget)


@app.command()
def delivery(
    context: typer.Context,
    rule_ids: Annotated[list[str], typer.Argument(metavar="RULE_ID...")],
    conversation: Annotated[str, typer.Option(help="A rule counts once to a conversation.")],
    agent: Agent = None,
    wait: Wait = True,
    as_json: AsJson = False,
) -> None:
    """Record that rules reached an agent, by some way of your own."""
    from rulewheel.events.verdicts import RulesDelivered
    from rulewheel_app.services.capture.activity import record_delivery

    sent = built(RulesDelivered, rule_ids=rule_ids, conversation=conversation, agent=agent)
    _report(record_delivery(session_of(context).workspace, sent, wait), as_json)


def _report(event_id: str, as_json: bool) -> None:
    if as_json:
        print_json({"id": event_id})
    else:
        say("Recorded.")
