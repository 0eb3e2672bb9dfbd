"""Creating, listing, recognising and revoking the API's tokens."""

from rulewheel.domain.api_tokens import ApiToken
from rulewheel.errors import OutageError
from rulewheel.events.operator_acts import TokenRevoked
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.tokens import Tokens


def create_token(deployment: Deployment, token: ApiToken) -> str:
    """Returns its secret."""
    return Tokens(deployment.database).create(token)


def all_tokens(deployment: Deployment) -> list[ApiToken]:
    return Tokens(deployment.database).all()


def unrevoked_token(deployment: Deployment, secret: str) -> ApiToken | None:
    """It may have expired."""
    return Tokens(deployment.database).unrevoked(secret)


def revoke(workspace: Workspace, name: str) -> None:
    """The token is refused even if Kafka is down."""
    tokens = Tokens(workspace.deployment.database)
    fingerprint = tokens.fingerprint(name)
    tokens.revoke(fingerprint, workspace.deployment.clock())
    try:
        workspace.announce(TokenRevoked(fingerprint=fingerprint))
    except OutageError as error:
        raise OutageError(
            f"{name} is revoked, but a restore from a backup would undo that, so revoke it "
            f"again once Kafka answers: {error}"
        ) from error
