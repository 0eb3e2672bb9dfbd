"""`rulewheel proposals`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import SHORT_ID, print_items, print_json, print_model, print_table, say

if TYPE_CHECKING:
    from rulewheel.domain.rules import Rule
    from rulewheel_app.services.review.decide_proposal import Review
    from rulewheel_app.services.review.previews import Preview

app = typer.Typer(help="Read, edit, approve and dismiss drafted rules.", no_args_is_help=True)
Id = Annotated[str, typer.Argument(metavar="ID", help="A proposal's id, or a unique prefix.")]


@app.command("list")
def list_proposals(
    context: typer.Context,
    status: Literal["pending", "approved", "dismissed", "all"] = "pending",
    as_json: AsJson = False,
) -> None:
    """List proposals, the best supported first."""
    from rulewheel.domain.proposals import Status
    from rulewheel_app.services.review import read_proposals

    session = session_of(context)
    wanted = None if status == "all" else Status(status)
    views = read_proposals.list_proposals(session.workspace, wanted)
    session.mention_backlog()
    if as_json:
        print_items(views)
    elif views:
        rows = (
            (
                v.id[:SHORT_ID],
                v.analysis_type if v.status == "pending" else v.status,
                v.cluster_size,
                v.check.kind,
                v.statement,
            )
            for v in views
        )
        print_table(("ID", "KIND", "EVIDENCE", "CHECK", "STATEMENT"), rows)
    else:
        kind = "" if status == "all" else f"{status} "
        say(f"Project {session.workspace.project} has no {kind}proposals.")


@app.command()
def show(context: typer.Context, proposal_id: Id, as_json: AsJson = False) -> None:
    """Print the preview that approval needs."""
    review = review_of(context)
    display(review, review.preview(proposal_id), as_json)


@app.command()
def edit(
    context: typer.Context,
    proposal_id: Id,
    statement: Annotated[str | None, typer.Option(help="The rule, in words.")] = None,
    modality: rule_options.Modality = None,
    severity: rule_options.Severity = None,
    scope: rule_options.Scope = None,
    rationale: rule_options.Rationale = None,
    pattern: rule_options.Pattern = None,
    language: rule_options.Language = None,
    literal: rule_options.LiteralText = None,
    command: rule_options.ShellCommand = None,
    fix: rule_options.Fix = None,
    check_file: rule_options.CheckFile = None,
    guidance: Annotated[bool, typer.Option("--guidance", help="Drop the check.")] = False,
    as_json: AsJson = False,
) -> None:
    """Change a pending proposal, and show it again. Later evidence keeps your changes."""
    from rulewheel.events.inputs import Changes

    review = review_of(context)
    proposal = review.proposal(proposal_id)
    language = language or proposal.draft.content.language
    check = rule_options.check_of(pattern, language, literal, command, fix, check_file, guidance)
    changes = rule_options.built(
        Changes,
        statement=statement,
        modality=modality,
        severity=severity,
        scope=scope,
        rationale=rationale,
        check=check,
    )
    if changes == Changes():
        raise WrongCallError("nothing to change: see `rulewheel proposals edit --help`")
    display(review, review.edit(proposal, changes), as_json)


@app.command()
def approve(context: typer.Context, proposal_id: Id, as_json: AsJson = False) -> None:
    """Approve a proposal that you have been shown."""
    review = review_of(context)
    proposal = review.proposal(proposal_id)
    digest, again = (
        review.last_shown(proposal),
        f"rulewheel proposals show {proposal.id[:SHORT_ID]}",
    )
    if digest is None and proposal.status == "pending":
        raise RulewheelError(f"you have not been shown this proposal. Run `{again}` first.")
    try:
        rule = review.approve(proposal, digest or proposal.digest)
    except RulewheelError as error:
        raise RulewheelError(f"{error}. See `{again}`.") from error
    if as_json:
        outcome = {"rule_id": rule.id, "maturity_level": rule.maturity}
        print_json({"proposal_id": proposal.id, "status": "approved"} | outcome)
    else:
        print(
            ("Already approved" if proposal.status == "approved" else "Approved") + outcome_of(rule)
        )
    # On a repeat too, which finishes what an interrupted approval began.
    sync_after_change(session_of(context).workspace)


@app.command()
def dismiss(
    context: typer.Context,
    proposal_id: Id,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    as_json: AsJson = False,
) -> None:
    """Dismiss a proposal. The same evidence will not bring it back."""
    review = review_of(context)
    proposal = review.proposal(proposal_id)
    review.dismiss(proposal, reason)
    if as_json:
        print_json({"proposal_id": proposal.id, "status": "dismissed"})
    else:
        print(f"Dismissed {proposal.id[:SHORT_ID]}.")


def review_of(context: typer.Context) -> "Review":
    from rulewheel_app.services.review.decide_proposal import Review

    return Review(session_of(context).workspace)


def display(review: "Review", preview: "Preview", as_json: bool = False) -> None:
    from rulewheel_app.cli.review.print_preview import print_preview

    (print_model if as_json else print_preview)(preview)
    review.note_shown(preview)


def outcome_of(rule: "Rule") -> str:
    revised = f", revision {rule.revision}" if rule.revision > 1 else ""
    return (
        f": rule {rule.id[:SHORT_ID]} ({'retired' if rule.retired_at else rule.maturity}{revised})."
    )
