"""`rulewheel serve`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.cli.session import session_of

DEFAULT_PORT = 8377
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]


def serve(
    context: typer.Context,
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
) -> None:
    """Serve the console, the HTTP API and /metrics."""
    from rulewheel_app.server.run import run_server

    run_server(session_of(context).settings, Path.cwd(), host, [port])
