"""Who gets in: the holder of a token, or while there has never been one, of the run's secret."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import contextmanager
from hmac import compare_digest

import structlog
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from rulewheel.domain.api_tokens import ApiToken
from rulewheel.errors import OutageError
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.admin.tokens import all_tokens, unrevoked_token

_HOST = re.compile(r"(?:\[([^]]+)\]|([^:]+))(?::\d+)?")
_log = structlog.get_logger()


class Gate:
    """`exposed` says that the server listens beyond loopback. With no `secret`, none fits."""

    def __init__(self, deployment: Deployment, exposed: bool, secret: str | None = None) -> None:
        self._deployment = deployment
        self._secret = secret
        # It never opens again, even if the database is wiped under a running server.
        self._locked = exposed

    def admit(self, headers: Headers, otherwise: str | None = None) -> ApiToken | None:
        """None stands for whoever started the server. `otherwise` stands in for the header."""
        if not self.takes_tokens() and (cause := foreign_sign(headers)):
            raise HTTPException(403, cause)
        if otherwise and "authorization" not in headers:
            return self.holder_of(otherwise)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            needed = (
                "a token" if self._locked else "the token that the server printed as it started"
            )
            raise _unauthorized(f"this needs {needed}, sent as `Authorization: Bearer`")
        return self.holder_of(secret.strip())

    def holder_of(self, secret: str) -> ApiToken | None:
        if self.is_the_runs(secret) and not self.takes_tokens():
            return None
        with _discreetly():
            token = unrevoked_token(self._deployment, secret)
        if token is None:
            raise _unauthorized("the token is unknown or revoked")
        self._locked = True
        if token.status(self._deployment.clock()) == "expired":
            raise _unauthorized(
                f"the token expired on {token.expires_at:%Y-%m-%d at %H:%M} UTC: "
                "an operator can make a new one with `rulewheel tokens create`"
            )
        return token

    def is_the_runs(self, secret: str) -> bool:
        given = secret.encode(errors="replace")
        return self._secret is not None and compare_digest(given, self._secret.encode())

    def admit_probe(self, headers: Headers) -> None:
        """A local one is let in without asking the database, which may be down."""
        if (cause := foreign_sign(headers)) and not self.takes_tokens():
            raise HTTPException(403, cause)

    def takes_tokens(self) -> bool:
        with _discreetly():
            if not self._locked and all_tokens(self._deployment):
                self._locked = True
        return self._locked


@contextmanager
def _discreetly() -> Iterator[None]:
    """An outage's message says where the database is, and the caller is still a stranger."""
    try:
        yield
    except OutageError as error:
        _log.warning("outage", role="http", cause=str(error))
        raise OutageError("cannot use the database to check the token") from error


def foreign_sign(headers: Headers) -> str | None:
    """Why a request seems to come from a web page. One can point its own name at loopback."""
    host = headers.get("host", "").lower()
    found = _HOST.fullmatch(host)
    if not (found and is_loopback(found[1] or found[2])):
        return "without tokens, the Host header must name loopback"
    # A link may be followed from anywhere, since no page changes anything by being read.
    by_link = headers.get("sec-fetch-dest") == "document" and "origin" not in headers
    from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not by_link
    if from_elsewhere or headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return "without tokens, a request from another origin is refused"
    return None


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _unauthorized(cause: str) -> HTTPException:
    return HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
