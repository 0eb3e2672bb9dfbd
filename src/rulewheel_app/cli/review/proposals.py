"""`rulewheel proposals`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel.errors import RulewheelError, StaleError
from rulewheel.personal_names import PERSONAL_MARK
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.cli.shared_options import with_shared_options
from rulewheel_app.terminal import (
    SHORT_ID,
    print_json,
    print_list,
    print_model,
)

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
    session.follow_directives()
    wanted = None if status == "all" else Status(status)
    views = read_proposals.list_proposals(session.workspace, wanted)
    session.mention_backlog()
    print_list(
        views,
        as_json,
        "ID, KIND, EVIDENCE, CHECK, STATEMENT",
        lambda v: (v.id[:SHORT_ID], v.stage, v.cluster_size, v.check.kind, v.statement),
        f"Project {session.workspace.project} has no {f'{status} ' * bool(wanted)}proposals.",
    )


@app.command()
def show(context: typer.Context, proposal_id: Id, as_json: AsJson = False) -> None:
    """Print the preview that approval needs."""
    review = review_of(context)
    display(review, review.preview(proposal_id), as_json)


@app.command()
@with_shared_options
def edit(
    context: typer.Context,
    proposal_id: Id,
    options: rule_options.EditOptions,
    as_json: AsJson = False,
) -> None:
    """Change a pending proposal, and show it again. Later evidence keeps your changes."""
    review = review_of(context)
    proposal = review.proposal(proposal_id)
    changes = options.changes(proposal.draft.content.language, "proposals")
    with _shown_if_stale(review, proposal.id, as_json):
        display(review, review.edit(proposal, changes, review.digest_seen(proposal)), as_json)


@app.command()
def approve(
    context: typer.Context,
    proposal_id: Id,
    enforce: Annotated[
        bool, typer.Option("--enforce", help="Skip the shadow, for a rule that you are sure of.")
    ] = False,
    personal: Annotated[
        bool, typer.Option("--personal", help="Make it your own, in every repository.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Approve a proposal that you have been shown."""
    from rulewheel_app.services.personal.approve import approve_as_personal

    review = review_of(context)
    proposal = review.proposal(proposal_id)
    digest, again = (
        review.last_shown(proposal),
        f"rulewheel proposals show {proposal.id[:SHORT_ID]}",
    )
    if digest is None and proposal.status == "pending":
        raise RulewheelError(f"you have not been shown this proposal. Run `{again}` first.")
    try:
        decide = partial(approve_as_personal, review) if personal else review.approve
        rule = decide(proposal, digest or proposal.digest, enforce)
    except StaleError:
        raise
    except RulewheelError as error:
        raise RulewheelError(f"{error}. See `{again}`.") from error
    if as_json:
        outcome = {"rule_id": rule.id, "maturity_level": rule.maturity}
        print_json({"proposal_id": proposal.id, "status": "approved"} | outcome)
    else:
        done = "Already approved" if proposal.status != "pending" else "Approved"
        print(done + outcome_of(rule, enforce))
    if not personal:  # on a repeat too, which finishes what an interrupted approval began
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
    with _shown_if_stale(review, proposal.id, as_json):
        review.dismiss(proposal, reason, review.digest_seen(proposal))
    if as_json:
        print_json({"proposal_id": proposal.id, "status": "dismissed"})
    else:
        print(f"Dismissed {proposal.id[:SHORT_ID]}.")


@contextmanager
def _shown_if_stale(review: "Review", full_id: str, as_json: bool) -> Iterator[None]:
    """The same command then works."""
    try:
        yield
    except StaleError:
        display(review, review.preview(full_id), as_json)
        raise


def review_of(context: typer.Context) -> "Review":
    from rulewheel_app.services.review.decide_proposal import Review

    return Review(session_of(context).workspace)


def display(review: "Review", preview: "Preview", as_json: bool = False) -> None:
    from rulewheel_app.cli.review.print_preview import print_preview

    (print_model if as_json else print_preview)(preview)
    review.note_shown(preview)


def outcome_of(rule: "Rule", enforced: bool = False) -> str:
    revised = f", revision {rule.revision}" if rule.revision > 1 else ""
    state = rule.force if enforced else rule.status
    unchecked = " It has no check to enforce." * (enforced and not rule.content.check.runs)
    level = "personal " * rule.id.startswith(PERSONAL_MARK)
    return f": {level}rule {rule.id[:SHORT_ID]} ({state}{revised}).{unchecked}"
