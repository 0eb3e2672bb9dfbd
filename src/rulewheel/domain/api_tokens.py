"""A token: who may use the HTTP API, and for which projects."""

import secrets
from datetime import datetime
from enum import StrEnum
from typing import Literal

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
    expires_at: Moment | None = None

    def status(self, now: datetime) -> Literal["live", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now else "live"


def new_secret() -> str:
    return SECRET_PREFIX + secrets.token_hex(32)
