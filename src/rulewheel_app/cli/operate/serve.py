"""`rulewheel serve`, its tokens, and the events' schemas."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import print_items, print_json, print_table, say

if TYPE_CHECKING:
    from rulewheel_projections.sql.tokens import Tokens

tokens = typer.Typer(help="Say who may use the HTTP API.", no_args_is_help=True)
DEFAULT_PORT = 8377
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
TokenName = Annotated[str, typer.Argument(help="It is the actor of all that the token does.")]


def serve(
    context: typer.Context,
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
) -> None:
    """Serve the console, the HTTP API and /metrics."""
    from rulewheel_app.server.run import run_server

    run_server(session_of(context).settings, Path.cwd(), host, port)


def schemas(
    output: Annotated[
        Path | None, typer.Option(help="Write TYPE.json files to this folder, not to stdout.")
    ] = None,
) -> None:
    """Print the JSON Schema of every event type."""
    from rulewheel.events.wire import PAYLOADS, json_schema

    by_type = {name: json_schema(payload) for name, payload in sorted(PAYLOADS.items())}
    if output is None:
        print_json(by_type)
        return
    output.mkdir(parents=True, exist_ok=True)
    for name, schema in by_type.items():
        (output / f"{name}.json").write_text(json.dumps(schema, indent=2) + "\n", newline="\n")
    say(f"Wrote {len(by_type)} schemas to {output}.")


@tokens.command()
def create(
    context: typer.Context,
    name: TokenName,
    role: Annotated[Literal["producer", "reader", "maintainer"], typer.Option()],
    project: Annotated[
        list[str] | None,
        typer.Option(help="Repeat for more; * is every project. [default: the current one]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a new token, once. From the first one on, the API answers only to tokens."""
    from rulewheel_projections.sql.tokens import ApiToken

    workspace = session_of(context).workspace
    token = rule_options.built(
        ApiToken,
        name=name,
        role=role,
        projects=sorted(set(project or [workspace.project])),
        created_at=workspace.deployment.clock(),
    )
    secret = _tokens(context).create(token)
    if as_json:
        print_json(token.model_dump(mode="json") | {"token": secret})
    else:
        print(secret)
        say(f"Created {name}, a {role} of {', '.join(token.projects)}. It is not shown again.")


@tokens.command("list")
def list_tokens(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    found = _tokens(context).all()
    if as_json:
        print_items(found)
    elif found:
        rows = (
            (t.name, t.role, "revoked" if t.revoked_at else "live", ", ".join(t.projects))
            for t in found
        )
        print_table(("NAME", "ROLE", "STATUS", "PROJECTS"), rows)
    else:
        say("No tokens yet, so `rulewheel serve` listens on loopback and prints one for its run.")


@tokens.command()
def revoke(context: typer.Context, name: TokenName) -> None:
    """Refuse a token from the next request on."""
    from rulewheel_app.services.admin import operator_acts

    operator_acts.revoke(session_of(context).workspace, name)
    say(f"Revoked {name}.")


def _tokens(context: typer.Context) -> "Tokens":
    from rulewheel_projections.sql.tokens import Tokens

    return Tokens(session_of(context).workspace.deployment.database)
