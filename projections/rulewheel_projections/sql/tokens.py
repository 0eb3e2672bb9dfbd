"""The HTTP API's tokens. They are no part of the journal, so an export holds none."""

import hashlib
import json
from datetime import datetime

from sqlalchemy import ColumnElement, select, update

from rulewheel.domain.api_tokens import ApiToken, new_secret
from rulewheel.errors import RulewheelError
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import tokens
from rulewheel_projections.sql.statements import put_rows

_FINGERPRINT_CHARS = 16
_UNREVOKED = tokens.c.revoked_at.is_(None)


class Tokens:
    """A revoked or expired token keeps its row, so the end of the last does not open the API."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, token: ApiToken) -> str:
        """Returns the secret, of which only a hash is kept. An ended one's name is free."""
        secret = new_secret()
        row = {
            "name": token.name,
            "secret_hash": _hash(secret),
            "role": token.role.value,
            "projects": json.dumps(token.projects),
            "created_at": token.created_at,
            "revoked_at": None,
            "expires_at": token.expires_at,
        }
        unexpired = tokens.c.expires_at.is_(None) | (tokens.c.expires_at > token.created_at)
        namesake = select(tokens).where(tokens.c.name == token.name, _UNREVOKED, unexpired)
        with self._database.writing("tokens") as connection:
            if connection.execute(namesake).first():
                raise RulewheelError(f"a token is already named {token.name}: revoke it first")
            put_rows(connection, tokens, ("name",), row)
        return secret

    def fingerprint(self, name: str) -> str:
        """Enough of its hash to tell it from another token that had the name."""
        query = select(tokens.c.secret_hash).where(tokens.c.name == name)
        if not (found := self._database.read(query) if name.isprintable() else ()):
            raise RulewheelError("no token has that name: see `rulewheel tokens list`")
        return str(found[0].secret_hash)[:_FINGERPRINT_CHARS]

    def revoke(self, fingerprint: str, now: datetime) -> None:
        its = tokens.c.secret_hash.startswith(fingerprint, autoescape=True)
        with self._database.writing("tokens") as connection:
            connection.execute(update(tokens).where(its, _UNREVOKED).values(revoked_at=now))

    def all(self) -> list[ApiToken]:
        return self._where()

    def unrevoked(self, secret: str) -> ApiToken | None:
        return next(iter(self._where(tokens.c.secret_hash == _hash(secret), _UNREVOKED)), None)

    def _where(self, *where: ColumnElement[bool]) -> list[ApiToken]:
        rows = self._database.read(select(tokens).where(*where).order_by(tokens.c.name))
        return [ApiToken(**row._asdict() | {"projects": json.loads(row.projects)}) for row in rows]


def _hash(secret: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
