"""Where a hosted model is, and which key may be sent there."""

import math
import os
import re
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from rulewheel.errors import ModelUnavailableError, WrongCallError

_ONE_WORD = re.compile(r"[!-~]+")


class Provider(StrEnum):
    GEMINI = "gemini"
    ANTHROPIC = "anthropic"
    OPENAI = "openai"


@dataclass(frozen=True)
class _Usual:
    server: str
    server_variable: str
    key_variables: tuple[str, ...]


_USUAL = {
    Provider.GEMINI: _Usual(
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
    Provider.ANTHROPIC: _Usual(
        "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)
    ),
    Provider.OPENAI: _Usual("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
}


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    timeout_seconds: float = 30

    @property
    def label(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def server(self) -> str:
        usual = _USUAL[self.provider]
        return (self.base_url or os.environ.get(usual.server_variable) or usual.server).rstrip("/")

    @property
    def name(self) -> str:
        """Provider, model and server. It is stored, so it leaves out a password in the URL."""
        server = urlsplit(self.server)
        return f"{self.label}@{server.netloc.rpartition('@')[2]}{server.path}"

    def key(self) -> str | None:
        """The key to send. A server named by `base_url` never gets the provider's usual one."""
        if self.api_key or self.base_url:
            return self.api_key
        variables = _USUAL[self.provider].key_variables
        for variable in variables:
            if key := os.environ.get(variable, "").strip():
                if not _ONE_WORD.fullmatch(key):
                    raise ModelUnavailableError(f"{variable} is not one word of ASCII characters")
                return key
        raise ModelUnavailableError(f"{self.label} needs a key: set {' or '.join(variables)}")


def parse_endpoint(
    spelling: str,
    base_url: str | None = None,
    api_key: str | None = None,
    timeout_seconds: float = 30,
) -> Endpoint:
    """Read `PROVIDER:MODEL`. No refusal quotes a value: a key may be in the wrong setting."""
    provider, _, model = spelling.strip().partition(":")
    if provider not in tuple(Provider) or not _ONE_WORD.fullmatch(model):
        raise WrongCallError("name a model as gemini:MODEL, anthropic:MODEL or openai:MODEL")
    base_url = (base_url or "").strip() or None
    if base_url and not _is_plain_url(base_url):
        raise WrongCallError(
            "a model's URL must look like http://HOST:PORT/PATH, with no password and no query"
        )
    api_key = (api_key or "").strip() or None
    if api_key and not _ONE_WORD.fullmatch(api_key):
        raise WrongCallError("a model's key must be one word of ASCII characters")
    if not 0 < timeout_seconds < math.inf:
        raise WrongCallError("a model's time limit must be a positive number of seconds")
    return Endpoint(Provider(provider), model, base_url, api_key, timeout_seconds)


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_address = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    has_extras = "@" in parts.netloc or bool(parts.query or parts.fragment)
    return parts.scheme in {"http", "https"} and has_address and not has_extras
