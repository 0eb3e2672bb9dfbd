"""Whose names a caller of /metrics and /readyz may see."""

from starlette.datastructures import Headers

from rulewheel.domain.api_tokens import EVERY_PROJECT, TokenRole
from rulewheel_app.http.gate import Gate, foreign_sign, is_loopback
from rulewheel_app.services.monitoring.monitor import Shown

_OF_A_PROXY = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def is_local(peer: str, headers: Headers) -> bool:
    """From a program on this machine, which is neither a web page nor a proxy."""
    forwarded = any(name in headers for name in _OF_A_PROXY)
    return is_loopback(peer) and not forwarded and not foreign_sign(headers)


def projects_shown(gate: Gate, peer: str, headers: Headers) -> Shown:
    """A wrong token is refused, or a scrape would lose its names and nobody would know."""
    if is_local(peer, headers):
        return None
    if "authorization" not in headers:
        return ()
    token = gate.admit(headers)
    if token and token.role is TokenRole.PRODUCER:
        return ()
    return None if not token or EVERY_PROJECT in token.projects else token.projects
