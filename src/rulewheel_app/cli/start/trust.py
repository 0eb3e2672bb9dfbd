"""`rulewheel trust`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.terminal import inert


def trust(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be trusted, and trust nothing.")
    ] = False,
) -> None:
    """Accept the servers and code that rulewheel.yaml names, and the committed rules' rewrites."""
    from rulewheel_app.services.admin import trust

    lines = trust.awaiting_trust(Path.cwd())
    if dry_run:
        heading = "Would trust:" if lines else "Nothing awaits your trust."
    else:
        names = ", ".join(trust.trust(Path.cwd()))
        heading = f"Trusted {names}." if names else "Trusted." + " Nothing was new." * (not lines)
    for line in (heading, *(f"  {' '.join(line.split())}" for line in lines)):
        print(inert(line))
