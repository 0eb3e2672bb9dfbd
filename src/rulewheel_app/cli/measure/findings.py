"""`rulewheel findings`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.session import AsJson, session_of, to_its_keeper
from rulewheel_app.terminal import SHORT_ID, print_items, print_model, print_table, say

if TYPE_CHECKING:
    from rulewheel_app.services.rules.findings import FindingView

app = typer.Typer(help="See what the rules flagged, and judge it.", no_args_is_help=True)
OfRule = Annotated[
    str | None, typer.Option(metavar="ID", help="Only this rule's.", callback=to_its_keeper)
]


@app.command("list")
def list_findings(
    context: typer.Context,
    rule: OfRule = None,
    status: Literal["open", "true", "false", "challenged"] | None = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List findings, the newest first, each where it was first seen."""
    from rulewheel.domain.judgements import Judged
    from rulewheel_app.services.rules import findings

    workspace = session_of(context).workspace
    views, total = findings.list_findings(workspace, rule, status and Judged(status), limit)
    if as_json:
        print_items(views, total)
    elif views:
        rows = (
            (v.id[:SHORT_ID], v.rule_id[:SHORT_ID], v.judgement, v.place, _code(v)) for v in views
        )
        print_table(("ID", "RULE", "JUDGEMENT", "PLACE", "CODE"), rows)
        if total > len(views):
            say(f"The newest {len(views):,} of {total:,}. `--limit` shows more.")
    else:
        say("No such findings. `rulewheel check` and the hooks record them.")


@app.command()
def judge(
    context: typer.Context,
    finding_id: Annotated[
        str, typer.Argument(metavar="ID", help="A finding's id, or a unique prefix.")
    ],
    verdict: Annotated[Literal["true", "false"], typer.Argument(help="Whether it was a mistake.")],
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    rule: OfRule = None,
    as_json: AsJson = False,
) -> None:
    """Say that a finding was true or false. Your word overrides what was inferred."""
    from rulewheel_app.services.personal.records import keeper_of_finding
    from rulewheel_app.services.rules import findings

    session = session_of(context)
    with keeper_of_finding(session.workspace, finding_id) as keeper:
        before = findings.rule_behind(keeper, finding_id, rule)
        view = findings.judge(keeper, finding_id, verdict == "true", reason, rule)
        after = findings.rule_behind(keeper, view.id, view.rule_id)
    if as_json:
        print_model(view)
    else:
        print(f"Finding {view.id[:SHORT_ID]} is judged {str(view.correct).lower()}.")
    if after and after != before:
        say(f"Rule {after.id[:SHORT_ID]} is now {after.force}.")
        sync_after_change(keeper)


def _code(view: "FindingView") -> str:
    doubt = f" (challenged: {view.challenge})" if view.challenge and not view.judged_by else ""
    return f"{view.flagged_line[:100]}{doubt}"
