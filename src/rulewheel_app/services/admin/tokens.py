"""Creating, listing and recognising the API's tokens."""

from rulewheel.domain.api_tokens import ApiToken
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_projections.sql.tokens import Tokens


def create_token(deployment: Deployment, token: ApiToken) -> str:
    """Returns its secret."""
    return Tokens(deployment.database).create(token)


def all_tokens(deployment: Deployment) -> list[ApiToken]:
    return Tokens(deployment.database).all()


def live_token(deployment: Deployment, secret: str) -> ApiToken | None:
    return Tokens(deployment.database).live(secret)
