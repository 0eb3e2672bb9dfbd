"""Showing rules that come from elsewhere, and getting a person's yes to exactly those."""

from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.terminal import in_terminal, inert, print_json, say

if TYPE_CHECKING:
    from collections.abc import Callable

    from rulewheel_app.services.review.incoming_rules import Incoming

Approve = Annotated[
    str | None,
    typer.Option(metavar="DIGEST", help="Approve the preview that printed this digest."),
]


def confirm_incoming(
    incoming: "Incoming", digest: str | None, as_json: bool, take: "Callable[[], None]"
) -> bool:
    """Whether they were taken."""
    from rulewheel_app.cli.review.print_preview import print_incoming

    if digest is not None and incoming.digest and digest != incoming.digest:
        raise RulewheelError("that is not what the preview showed. Run it again without --approve.")
    approved = bool(digest and incoming.digest)
    if not as_json:
        print(inert(incoming.summary))
    if not (as_json or approved):
        print_incoming([rule for rule in incoming.rules if rule.change != "kept" or rule.conflicts])
        if incoming.digest and in_terminal():
            approved = typer.confirm("Approve?", default=False, err=True)
    if approved:
        take()
    elif incoming.digest:
        say(f"Nothing was changed. To approve this, add `--approve {incoming.digest}`.")
    if as_json:
        print_json(incoming.model_dump(mode="json") | {"approved": approved})
    return approved
