"""Builds pydantic-ai's models. A provider's library is imported only when it is chosen."""

from typing import TYPE_CHECKING

import httpx2
from pydantic_ai.embeddings import EmbeddingModel
from pydantic_ai.models import Model

from rulewheel_app.config.tls import tls_context
from rulewheel_app.models.endpoint import Endpoint, Provider

if TYPE_CHECKING:
    from pydantic_ai.providers.google import GoogleProvider
    from pydantic_ai.providers.openai import OpenAIProvider

# Given no key, the libraries would look for one in the environment. This one is never sent.
_NO_KEY = "none"
_KEY_HEADERS = {
    Provider.GEMINI: ("x-goog-api-key", ""),
    Provider.ANTHROPIC: ("authorization", "Bearer "),
    Provider.OPENAI: ("authorization", "Bearer "),
}
_PROTOCOL_HEADERS = {
    "accept",
    "accept-encoding",
    "anthropic-beta",
    "anthropic-version",
    "connection",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    """A client for one call: it cannot outlive that call's event loop."""

    # The libraries add account ids and custom headers from the environment, meant for the provider.
    async def send_only_our_key(request: httpx2.Request) -> None:
        for header in set(request.headers) - _PROTOCOL_HEADERS:
            del request.headers[header]
        if endpoint.api_key:
            header, prefix = _KEY_HEADERS[endpoint.provider]
            request.headers[header] = prefix + endpoint.api_key

    hooks = [send_only_our_key] if endpoint.base_url else []
    # The caller holds the time limit, over the whole call rather than each read.
    return httpx2.AsyncClient(timeout=None, verify=tls_context(), event_hooks={"request": hooks})


def chat_model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    match endpoint.provider:
        case Provider.GEMINI:
            from pydantic_ai.models.google import GoogleModel

            return GoogleModel(endpoint.model, provider=_google(endpoint, http))
        case Provider.ANTHROPIC:
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            provider = AnthropicProvider(
                api_key=endpoint.key() or _NO_KEY, base_url=endpoint.server, http_client=http
            )
            return AnthropicModel(endpoint.model, provider=provider, settings={"max_tokens": 4096})
        case Provider.OPENAI:
            from pydantic_ai.models.openai import OpenAIChatModel

            return OpenAIChatModel(endpoint.model, provider=_openai(endpoint, http))


def embedding_model(endpoint: Endpoint, http: httpx2.AsyncClient) -> EmbeddingModel:
    if endpoint.provider is Provider.GEMINI:
        from pydantic_ai.embeddings.google import GoogleEmbeddingModel

        return GoogleEmbeddingModel(endpoint.model, provider=_google(endpoint, http))
    from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel

    return OpenAIEmbeddingModel(endpoint.model, provider=_openai(endpoint, http))


def _google(endpoint: Endpoint, http: httpx2.AsyncClient) -> "GoogleProvider":
    from google.genai.types import HttpRetryOptions
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleProvider(
        api_key=endpoint.key() or _NO_KEY,
        base_url=endpoint.server,
        http_client=http,
        # The other two libraries try three times unasked.
        retry_options=HttpRetryOptions(attempts=3, initial_delay=0.5, jitter=0.1),
    )


def _openai(endpoint: Endpoint, http: httpx2.AsyncClient) -> "OpenAIProvider":
    from pydantic_ai.providers.openai import OpenAIProvider

    return OpenAIProvider(
        api_key=endpoint.key() or _NO_KEY, base_url=endpoint.server, http_client=http
    )
