"""`rulewheel rules`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.errors import NotFoundError, WrongCallError
from rulewheel_app.cli.measure.report import how_to_approve, mention_committed, print_record
from rulewheel_app.cli.review import change_rule, pause_rule, rule_options, try_rule
from rulewheel_app.cli.review.keyboard_review import decide_one
from rulewheel_app.cli.review.proposals import display, review_of
from rulewheel_app.cli.session import AsJson, RuleId, session_of
from rulewheel_app.cli.shared_options import with_shared_options
from rulewheel_app.terminal import (
    SHORT_ID,
    counted,
    print_json,
    print_list,
    print_model,
    print_table,
    say,
)

app = typer.Typer(help="Read, search, write, link and look after rules.", no_args_is_help=True)
app.add_typer(change_rule.app)
app.add_typer(pause_rule.app)
_RELATIONS = "REFINES, OVERRIDES, CONFLICTS_WITH, DEPENDS_ON, DERIVES_FROM or SUCCEEDS."


@app.command("list")
def list_rules(
    context: typer.Context,
    retired: Annotated[bool, typer.Option("--retired", help="List the retired ones too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the project's rules, the oldest first, and then its packs' and your own."""
    from rulewheel_app.repo.branches import is_in_mid_operation
    from rulewheel_app.repo.checkout import Checkout
    from rulewheel_app.repo.committed_project import top_of
    from rulewheel_app.services.rules import read_rules
    from rulewheel_app.services.rules.list_levels import with_other_levels
    from rulewheel_app.services.rules.seen_rules import note_seen
    from rulewheel_app.services.sync.committed_rules import only_committed

    workspace = session_of(context).workspace_for_rules()
    views, _ = read_rules.list_rules(workspace, retired)
    note_seen(workspace, {view.id: view.digest for view in views}, whole=as_json)
    if carried := only_committed(workspace, Path.cwd()):
        views += carried
        say(f"Known here only from the bundle: {counted(len(carried), 'rule')}.")
    pauses = pause_rule.pauses_of(context)
    listed = [
        one.model_copy(update={"paused_until": pauses.until(one.id) or pauses.for_everyone(one.id)})
        for one in with_other_levels(workspace, Path.cwd(), views, retired)
    ]
    print_list(
        listed,
        as_json,
        "ID, FROM, MATURITY, CHECK, FINDINGS, STATEMENT",
        lambda v: (v.id[:SHORT_ID], v.source, v.state, v.check.kind, v.findings, v.statement),
        f"Project {workspace.project} has no rules yet. {how_to_approve(workspace)}",
    )
    if (top := top_of(Path.cwd())) and is_in_mid_operation(Checkout(top)):
        say("Git has not finished a merge or the like. Until then, this may differ from the files.")
    for conflict in filter(None, (one.conflict for one in listed)):
        say(conflict)


@app.command()
def show(
    context: typer.Context,
    rule_id: RuleId,
    as_json: AsJson = False,
) -> None:
    """Print a rule with its examples, its check, its links, and what it needs to graduate."""
    from pydantic_core import to_jsonable_python

    from rulewheel_app.cli.review.print_preview import print_rule
    from rulewheel_app.services.reports.rule_reports import rule_report
    from rulewheel_app.services.rules.list_levels import origin_of, pack_rule_named
    from rulewheel_app.services.rules.read_rules import LinkedRule, linked_rule
    from rulewheel_app.services.rules.seen_rules import note_seen
    from rulewheel_app.services.sync.committed_rules import committed_named

    workspace = session_of(context).workspace_for_rules()
    if carried := committed_named(workspace, Path.cwd(), rule_id):
        say("Known here only from the bundle.")
    carried = carried or pack_rule_named(workspace, Path.cwd(), rule_id)
    view = LinkedRule(**dict(carried), links=()) if carried else linked_rule(workspace, rule_id)
    note_seen(workspace, {view.id: view.digest})
    origin = origin_of(session_of(context).here.workspace, Path.cwd(), view)
    report = None if carried else rule_report(workspace, view.id)
    pauses = pause_rule.pauses_of(context)
    if as_json:
        more = {"paused_until": pauses.until(view.id) or pauses.for_everyone(view.id)} | (
            {"report": report} if report else {}
        )
        print_json(view.model_dump(mode="json") | origin.model_dump() | to_jsonable_python(more))
        return
    print_rule(view, pauses.in_words(view.id), origin)
    if report:
        print_record(report)


@app.command()
def bundle() -> None:
    """Print the committed rules as one JSON document."""
    from rulewheel_app.destinations.bundle_file import carried_bundle

    if (committed := carried_bundle(Path.cwd())) is None:
        raise NotFoundError("no rules are committed here. `rulewheel sync` writes them.")
    print_model(committed)


@app.command()
def link(
    context: typer.Context,
    rule_id: RuleId,
    relation: Annotated[str, typer.Argument(metavar="RELATION", help=_RELATIONS)],
    target_id: Annotated[str, typer.Argument(metavar="ID", help="The other rule.")],
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the link away.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say how one rule stands to another."""
    from rulewheel.domain.links import Relation
    from rulewheel_app.cli.review.graph_text import link_words
    from rulewheel_app.services.rules.link_rules import change_link

    try:
        chosen = Relation(relation.upper().replace("-", "_"))
    except ValueError:
        raise WrongCallError(f"the relation must be one of {', '.join(Relation)}") from None
    workspace = session_of(context).workspace
    changed, existed = change_link(workspace, (rule_id, target_id), chosen, reason, remove)
    if as_json:
        print_json(changed.model_dump(mode="json") | {"linked": not remove, "was_linked": existed})
    else:
        outcome = "Linked" if not remove else "Unlinked" if existed else "There was no such link"
        print(f"{outcome}: {link_words(changed)}.")


@app.command()
@with_shared_options
def add(
    context: typer.Context,
    statement: Annotated[str, typer.Argument(help="The rule, in words.")],
    options: rule_options.RuleOptions,
    wrong: Annotated[list[str] | None, typer.Option(help="An example to be flagged.")] = None,
    right: Annotated[list[str] | None, typer.Option(help="Its corrected form.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a rule yourself. Like any other, it is previewed and then approved."""
    from rulewheel.domain.rules import RuleContent

    if len(wrong or ()) != len(right or ()):
        raise WrongCallError("give one --right for each --wrong")
    examples = [{"wrong": w, "right": r} for w, r in zip(wrong or (), right or (), strict=True)]
    given = {"statement": statement, "examples": examples, "check": options.check() or Guidance()}
    content = rule_options.built(RuleContent, **vars(options), **given)
    review = review_of(context)
    preview = review.propose(content)
    if preview.status == "pending" and sys.stdin.isatty() and sys.stdout.isatty() and not as_json:
        decide_one(review, preview)
        return
    display(review, preview, as_json)
    if preview.status == "pending":
        flag = " --personal" * (session_of(context) is not session_of(context).here)
        say(f"`rulewheel{flag} proposals approve {preview.id[:SHORT_ID]}` makes it a rule.")


@app.command()
def search(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(help="All must occur.")] = None,
    kind: Literal["rule", "proposal", "correction", "all"] = "rule",
    status: Annotated[str | None, typer.Option(help="A maturity, a status or a class.")] = None,
    severity: rule_options.Severity = None,
    language: Annotated[str | None, typer.Option(help="Only this language.")] = None,
    repo: Annotated[str | None, typer.Option(help="Only this repository's corrections.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Find rules by their words and examples."""
    from rulewheel.domain.search import MARK, UNMARK, Kind, Query
    from rulewheel_app.services.rules.list_levels import found_in_other_levels
    from rulewheel_app.services.rules.read_rules import search_documents

    workspace, wanted = session_of(context).workspace, None if kind == "all" else Kind(kind)
    query = Query(" ".join(words or ()), wanted, status, severity, language, repo, limit)
    found = search_documents(workspace, query)
    found = [*found, *found_in_other_levels(workspace, Path.cwd(), query)][:limit]
    if as_json:
        print_json({"items": [one.as_json() for one in found], "total": len(found)})
    elif found:
        marks = str.maketrans({MARK: "«", UNMARK: "»"})
        rows = (
            (
                d.id if d.kind is Kind.CORRECTION else d.id[:SHORT_ID],
                d.kind,
                d.status,
                one.summary.translate(marks),
            )
            for one in found
            for d in [one.document]
        )
        print_table(("ID", "KIND", "STATUS", "MATCH"), rows)
    else:
        say("Nothing found.")
    if wanted in (None, Kind.RULE):
        mention_committed(workspace, "searched")


app.command("test")(try_rule.try_rule)
