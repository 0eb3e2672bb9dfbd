"""`rulewheel review`: through the pending proposals by keyboard."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.batches import batches
from rulewheel.errors import OutageError, RulewheelError
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review.proposals import display, outcome_of
from rulewheel_app.cli.review.rule_options import built
from rulewheel_app.cli.session import session_of
from rulewheel_app.terminal import say

if TYPE_CHECKING:
    from rulewheel_app.services.review.decide_proposal import Review
    from rulewheel_app.services.review.previews import Preview
    from rulewheel_app.services.workspace import Workspace

_KEYS = "[a]pprove  approve and en[f]orce  [p]ersonal  [d]ismiss  [e]dit  [m]ore  [s]kip  [q]uit"
_LEGEND = "After `a`, a new rule advises until it has proved accurate. `f` enforces it now. "
_LEGEND += "`p` makes it your own in every repository, and `P` also enforces it."
_NOTHING_PENDING = 'Nothing waits for review. `rulewheel correct "..."` proposes a rule in your '
_NOTHING_PENDING += "own words, and `rulewheel import` learns from past work."


def review(
    context: typer.Context,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
) -> None:
    """Go through the pending proposals, the most worth a look first, with one key for each."""
    session = session_of(context)
    session.follow_directives()
    session.mention_backlog()
    go_through(session.workspace, limit)


def go_through(workspace: "Workspace", limit: int | None) -> None:
    """The files are written once, at the end, so that no key waits for them."""
    from rulewheel_app.services.review.decide_proposal import Review
    from rulewheel_app.services.review.ranking import AT_A_TIME, Ranking

    ranking, review = Ranking(workspace), Review(workspace)
    chosen, done = ranking.proposals[:limit], Counter[str]()
    previews = (one for some in batches(chosen, AT_A_TIME) for one in ranking.previews(some))
    if chosen:
        say(_LEGEND)
    try:
        for number, preview in enumerate(previews, 1):
            print(f"\n=== {number} of {len(chosen)} ===")
            if (outcome := _decide(review, preview)) is None:
                break
            done[outcome] += 1
        approved = done["approved"] + done["personal"]
        left = len(ranking.proposals) - approved - done["dismissed"]
        print(f"{approved} approved, {done['dismissed']} dismissed, {left} still pending.")
        if not chosen:
            say(_NOTHING_PENDING)
        if len(chosen) < len(ranking.proposals):
            say("The rest wait until you run `rulewheel review`.")
    finally:
        if done["approved"]:
            sync_after_change(workspace)


def decide_one(review: "Review", preview: "Preview") -> None:
    if _decide(review, preview) == "approved":
        sync_after_change(review.workspace)


def _decide(review: "Review", preview: "Preview") -> str | None:
    """What became of it, or None to quit. One that changes meanwhile is shown again."""
    from rulewheel.events.inputs import Changes
    from rulewheel_app.cli.review.print_preview import print_card
    from rulewheel_app.services.personal.approve import approve_as_personal

    is_whole = not sys.stdout.isatty()
    while True:
        try:
            proposal = review.proposal(preview.id)
            if proposal.digest != preview.digest:
                preview = review.preview(preview.id)
        except RulewheelError as error:
            if isinstance(error, OutageError):
                raise
            return "merged"
        if proposal.status != "pending":
            return proposal.status.value
        if is_whole:
            display(review, preview)
        else:
            print_card(preview)
            review.note_shown(preview)
        key = _key()
        typed: list[str | None] = []
        try:
            if key in ("a", "f"):
                rule = review.approve(proposal, preview.digest, enforce := key == "f")
                print("Approved" + outcome_of(rule, enforce))
                return "approved"
            if key in ("p", "P"):
                rule = approve_as_personal(review, proposal, preview.digest, enforce := key == "P")
                print("Approved" + outcome_of(rule, enforce))
                return "personal"
            if key == "m":
                is_whole = True
                continue
            if key == "d":
                typed = [_ask("Reason (optional)")]
                review.dismiss(proposal, typed[0], preview.digest)
                return "dismissed"
            if key != "e":
                return "skipped" if key == "s" else None
            typed = [_ask("Statement (empty keeps it)"), _ask("Scope globs (empty keeps them)")]
            statement, scope = typed
            if statement or scope:
                changes = built(Changes, statement=statement, scope=scope and scope.split())
                review.edit(proposal, changes, preview.digest)
        except OutageError:
            raise
        except RulewheelError as error:
            say(f"Not done: {error}.")
            for text in filter(None, typed):
                say(f"You typed: {text}")


def _key() -> str:
    print(f"\n{_KEYS}", file=sys.stderr, flush=True)
    while True:
        try:
            pressed = typer.getchar() if sys.stdin.isatty() else input().strip()[:1]
        except (EOFError, KeyboardInterrupt):
            return "q"
        if pressed.lower() in tuple("afpdemsq"):
            return pressed if pressed == "P" else pressed.lower()


def _ask(question: str) -> str | None:
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip() or None
