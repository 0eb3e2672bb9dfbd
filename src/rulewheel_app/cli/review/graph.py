"""`rulewheel graph`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.review import graph_analyses
from rulewheel_app.cli.session import AsJson, RuleId, session_of
from rulewheel_app.terminal import counted, print_model, say

if TYPE_CHECKING:
    from pydantic import BaseModel

app = typer.Typer(
    help="See where rules came from, how they relate, and how they fare.", no_args_is_help=True
)
Answer = TypeVar("Answer", bound="BaseModel")
Form = Literal["text", "json", "mermaid"]
Format = Annotated[Form | None, typer.Option("--format", help="The default is text.")]


@app.command()
def lineage(
    context: typer.Context,
    rule_id: RuleId,
    form: Format = None,
    as_json: AsJson = False,
) -> None:
    """Show a rule, the rules linked to it, and the proposals and corrections behind them."""
    from rulewheel_app.cli.review.graph_mermaid import lineage_chart
    from rulewheel_app.cli.review.graph_text import print_lineage
    from rulewheel_app.services.rules.read_rules import lineage_of

    form, workspace = _chosen(form, as_json), session_of(context).workspace
    found = lineage_of(workspace, rule_id)
    _print(found, form, print_lineage, lineage_chart)
    if found.truncated:
        say("The lineage was cut: further rules or older corrections are left out.")


@app.command()
def conflicts(context: typer.Context, form: Format = None, as_json: AsJson = False) -> None:
    """List the pairs of rules that cannot both be followed."""
    from rulewheel_app.cli.review.graph_mermaid import conflicts_chart
    from rulewheel_app.cli.review.graph_text import print_conflicts
    from rulewheel_app.services.rules.read_rules import conflicts_of

    form, workspace = _chosen(form, as_json), session_of(context).workspace
    found = conflicts_of(workspace)
    _print(found, form, print_conflicts, conflicts_chart)
    if not found.total and form != "json":
        say(f"No rules of project {workspace.project} conflict.")


@app.command()
def hotspots(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")] = 20,
    form: Format = None,
    as_json: AsJson = False,
) -> None:
    """List the most corrected folders, with the rules that came of them."""
    from rulewheel_app.cli.review.graph_mermaid import hotspots_chart
    from rulewheel_app.cli.review.graph_text import print_hotspots
    from rulewheel_app.services.rules.read_rules import hotspots_of

    form, workspace = _chosen(form, as_json), session_of(context).workspace
    found = hotspots_of(workspace, limit)
    _print(found, form, print_hotspots, hotspots_chart)
    if not found.total and form != "json":
        say(f"Project {workspace.project} has no corrections of files yet.")
    elif found.total > limit and form != "json":
        say(f"{limit:,} of {counted(found.total, 'folder')}. --limit shows more.")


for command in graph_analyses.COMMANDS:
    app.command()(command)


def _chosen(form: Form | None, as_json: bool) -> Form:
    if as_json and form not in (None, "json"):
        raise WrongCallError(f"give --json or --format {form}, not both")
    return "json" if as_json else form or "text"


def _print(
    answer: Answer, form: Form, text: Callable[[Answer], None], chart: Callable[[Answer], str]
) -> None:
    if form == "json":
        print_model(answer)
    elif form == "mermaid":
        print(chart(answer))
    else:
        text(answer)
