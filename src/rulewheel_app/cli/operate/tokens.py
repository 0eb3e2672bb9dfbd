"""`rulewheel tokens`."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.durations import duration_in
from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import print_json, print_list, say

app = typer.Typer(help="Say who may use the HTTP API.", no_args_is_help=True)
TokenName = Annotated[str, typer.Argument(help="It is the actor of all that the token does.")]
_LONGEST = timedelta(days=3650)


@app.command()
def create(
    context: typer.Context,
    name: TokenName,
    role: Annotated[Literal["producer", "reader", "maintainer"], typer.Option()],
    project: Annotated[
        list[str] | None,
        typer.Option(help="Repeat for more; * is every project. [default: the current one]"),
    ] = None,
    expires_in: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Such as 12h or 90d. [default: never]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a new token, once. From the first one on, the API answers only to tokens."""
    from rulewheel.domain.api_tokens import ApiToken
    from rulewheel_app.services.admin.tokens import create_token

    span = None
    if expires_in is not None and (span := duration_in(expires_in, _LONGEST)) is None:
        raise WrongCallError(
            f"--expires-in takes a time of up to {_LONGEST.days} days, such as 30m, 12h or 90d"
        )
    workspace = session_of(context).workspace
    now = workspace.deployment.clock()
    token = rule_options.built(
        ApiToken,
        name=name,
        role=role,
        projects=sorted(set(project or [workspace.project])),
        created_at=now,
        expires_at=span and now + span,
    )
    secret = create_token(workspace.deployment, token)
    if as_json:
        print_json(token.model_dump(mode="json") | {"token": secret})
    else:
        print(secret)
        projects, until = ", ".join(token.projects), f" until {_end(token.expires_at)}" * bool(span)
        say(f"Created {name}, a {role} of {projects}{until}. It is not shown again.")


@app.command("list")
def list_tokens(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    from rulewheel_app.services.admin.tokens import all_tokens

    deployment = session_of(context).workspace.deployment
    found, now = all_tokens(deployment), deployment.clock()
    print_list(
        found,
        as_json,
        "NAME, ROLE, STATUS, PROJECTS, EXPIRES",
        lambda t: (t.name, t.role, t.status(now), ", ".join(t.projects), _end(t.expires_at)),
        "No tokens yet, so `rulewheel serve` listens on loopback and prints one for its run.",
    )


@app.command()
def revoke(context: typer.Context, name: TokenName) -> None:
    """Refuse a token from the next request on."""
    from rulewheel_app.services.admin import tokens

    tokens.revoke(session_of(context).workspace, name)
    say(f"Revoked {name}.")


def _end(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else "never"
