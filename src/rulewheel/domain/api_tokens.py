"""A token: who may use the HTTP API, and for which projects."""

import secrets
from enum import StrEnum

from pydantic import Field

from rulewheel.domain.values import Moment, Name, Value

SECRET_PREFIX = "rwt_"
EVERY_PROJECT = "*"


class TokenRole(StrEnum):
    PRODUCER = "producer"
    READER = "reader"
    MAINTAINER = "maintainer"


class ApiToken(Value):
    name: Name
    role: TokenRole
    projects: tuple[Name, ...] = Field(min_length=1)
    created_at: Moment
    revoked_at: Moment | None = None


def new_secret() -> str:
    return SECRET_PREFIX + secrets.token_hex(32)
