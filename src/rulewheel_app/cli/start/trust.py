"""What the hooks have spooled, and the trust that draining it unasked needs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.terminal import inert, say

if TYPE_CHECKING:
    from rulewheel_app.services.workspace import Workspace

app = typer.Typer()


@app.command()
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


def before_command(workspace: "Workspace") -> None:
    """So that the command sees what was just spooled. It runs even if that fails."""
    from rulewheel_app.services.spool.foreground import take_spool

    try:
        take_spool(workspace, Path.cwd())
    except (RulewheelError, OSError) as error:
        say(f"What the hooks captured last may be missing: {error}")


def after_command(workspace: "Workspace") -> None:
    """So that the hooks meet the rules as the command left them."""
    from rulewheel_app.services.spool.foreground import refresh_rules

    try:
        refresh_rules(workspace, Path.cwd())
    except (RulewheelError, OSError) as error:
        say(f"The hooks may not have the latest rules: {error}")
