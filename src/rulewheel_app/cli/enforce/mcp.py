"""`rulewheel mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.session import session_of

# A worker on the same machine may have the first.
_PORTS = (8378, 8379)


def mcp(
    context: typer.Context,
    http: Annotated[bool, typer.Option("--http", help="Serve /api/mcp, not stdio.")] = False,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="With --http. [default: 8378, or else 8379]"),
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="With --http. Any but loopback needs a token.")
    ] = None,
    folder: Annotated[
        Path, typer.Option(exists=True, file_okay=False, help="A folder of the repository.")
    ] = Path(),
) -> None:
    """Serve the rules to agents over the Model Context Protocol."""
    from rulewheel_app.config.settings import load_settings

    if not http and (host or port is not None):
        raise WrongCallError("--host and --port need --http")
    folder = folder.resolve()
    settings = load_settings(folder, session_of(context).flags)
    if http:
        from rulewheel_app.mcp.http import PATH, create_app
        from rulewheel_app.server.run import run_server

        address = host or "127.0.0.1", _PORTS if port is None else [port]
        run_server(settings, folder, *address, create_app, path=PATH)
    else:
        from rulewheel_app.mcp.stdio import run_stdio

        run_stdio(settings, folder)
