"""`rulewheel demo`."""

import sys
from typing import Annotated

import typer

from rulewheel_app.cli.operate.serve import DEFAULT_PORT, Port


def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Open the console on its data.")] = False,
    port: Port = DEFAULT_PORT,
) -> None:
    """See it work: from sample corrections to a proven rule, and to a stopped push."""
    from rulewheel_app.cli.main import run
    from rulewheel_app.demo.tour import give_tour, serve_demo

    if serve:
        serve_demo(run, port, browse=sys.stdout.isatty())
    else:
        give_tour(run)
