"""`rulewheel tokens`."""

from typing import Annotated, Literal

import typer

from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import print_json, print_list, say

app = typer.Typer(help="Say who may use the HTTP API.", no_args_is_help=True)
TokenName = Annotated[str, typer.Argument(help="It is the actor of all that the token does.")]


@app.command()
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
    from rulewheel.domain.api_tokens import ApiToken
    from rulewheel_app.services.admin.tokens import create_token

    workspace = session_of(context).workspace
    token = rule_options.built(
        ApiToken,
        name=name,
        role=role,
        projects=sorted(set(project or [workspace.project])),
        created_at=workspace.deployment.clock(),
    )
    secret = create_token(workspace.deployment, token)
    if as_json:
        print_json(token.model_dump(mode="json") | {"token": secret})
    else:
        print(secret)
        say(f"Created {name}, a {role} of {', '.join(token.projects)}. It is not shown again.")


@app.command("list")
def list_tokens(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    from rulewheel_app.services.admin.tokens import all_tokens

    found = all_tokens(session_of(context).workspace.deployment)
    print_list(
        found,
        as_json,
        "NAME, ROLE, STATUS, PROJECTS",
        lambda t: (t.name, t.role, "revoked" if t.revoked_at else "live", ", ".join(t.projects)),
        "No tokens yet, so `rulewheel serve` listens on loopback and prints one for its run.",
    )


@app.command()
def revoke(context: typer.Context, name: TokenName) -> None:
    """Refuse a token from the next request on."""
    from rulewheel_app.services.admin import tokens

    tokens.revoke(session_of(context).workspace, name)
    say(f"Revoked {name}.")
