"""`rulewheel review`: through the pending proposals by keyboard."""

import sys
from collections import Counter
from typing import TYPE_CHECKING

import typer

from rulewheel.errors import OutageError, RulewheelError
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review.proposals import display, outcome_of, review_of
from rulewheel_app.cli.review.rule_options import built
from rulewheel_app.cli.session import session_of
from rulewheel_app.terminal import say

if TYPE_CHECKING:
    from rulewheel_app.services.review.decide_proposal import Review

_KEYS = "[a]pprove  approve and en[f]orce  [d]ismiss  [e]dit  [s]kip  [q]uit"


def review(context: typer.Context) -> None:
    """Go through the pending proposals, one key for each."""
    from rulewheel.domain.proposals import Status
    from rulewheel_app.services.review.read_proposals import list_proposals

    session = session_of(context)
    ids = [proposal.id for proposal in list_proposals(session.workspace, Status.PENDING)]
    session.mention_backlog()
    done: Counter[str] = Counter()
    for number, proposal_id in enumerate(ids, 1):
        print(f"\n=== {number} of {len(ids)} ===")
        if (outcome := decide_one(review_of(context), proposal_id)) is None:
            break
        done[outcome] += 1
    left = len(ids) - done["approved"] - done["dismissed"]
    print(f"{done['approved']} approved, {done['dismissed']} dismissed, {left} still pending.")


def decide_one(review: "Review", proposal_id: str) -> str | None:
    """What became of it, or None to quit. One that changes meanwhile is shown again."""
    from rulewheel.events.inputs import Changes

    while True:
        try:
            preview, proposal = review.preview(proposal_id), review.proposal(proposal_id)
        except RulewheelError as error:
            if isinstance(error, OutageError):
                raise
            return "merged"
        if preview.status != "pending":
            return preview.status.value
        display(review, preview)
        key = _key()
        try:
            if key in ("a", "f"):
                rule = review.approve(proposal, preview.digest, enforce := key == "f")
                print("Approved" + outcome_of(rule, enforce))
                break
            if key == "d":
                review.dismiss(proposal, _ask("Reason (optional)"))
                return "dismissed"
            if key != "e":
                return "skipped" if key == "s" else None
            statement, scope = (
                _ask("Statement (empty keeps it)"),
                _ask("Scope globs (empty keeps them)"),
            )
            if statement or scope:
                review.edit(
                    proposal, built(Changes, statement=statement, scope=scope and scope.split())
                )
        except OutageError:
            raise
        except RulewheelError as error:
            say(f"Not done: {error}.")
    sync_after_change(review.workspace)
    return "approved"


def _key() -> str:
    print(f"\n{_KEYS}", file=sys.stderr, flush=True)
    while True:
        try:
            pressed = typer.getchar() if sys.stdin.isatty() else input().strip()[:1]
        except (EOFError, KeyboardInterrupt):
            return "q"
        if pressed.lower() in tuple("afdesq"):
            return pressed.lower()


def _ask(question: str) -> str | None:
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip() or None
