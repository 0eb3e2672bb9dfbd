"""Embeddings from Gemini or an OpenAI-compatible server."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulewheel.batches import batches
from rulewheel.errors import WrongCallError
from rulewheel_app.models.endpoint import Endpoint, Provider
from rulewheel_app.models.hosted_call import UnusableAnswerError, call

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.embeddings.google import GoogleEmbeddingSettings

# Gemini takes no more in one request.
BATCH_SIZE = 100
# Servers refuse a text that is too long, and with it the whole batch.
MAX_CHARACTERS = 2000


class HostedEmbedder:
    """Gives unit vectors. One time limit covers all the batches of a call."""

    def __init__(self, endpoint: Endpoint) -> None:
        if endpoint.provider is Provider.ANTHROPIC:
            raise WrongCallError("Anthropic has no embeddings: use gemini:MODEL or openai:MODEL")
        self._endpoint = endpoint
        self._dimensions: int | None = None

    @property
    def name(self) -> str:
        return self._endpoint.name

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if not texts:
            return []
        return call(self._endpoint, lambda http: self._ask(http, [_sendable(t) for t in texts]))

    async def _ask(self, http: "AsyncClient", texts: list[str]) -> list[list[float]]:
        from rulewheel_app.models.hosted_clients import embedding_model

        model = embedding_model(self._endpoint, http)
        vectors: list[list[float]] = []
        for batch in batches(texts, BATCH_SIZE):
            result = await model.embed(batch, input_type="document", settings=self._settings())
            if len(result.embeddings) != len(batch):
                raise UnusableAnswerError(
                    f"got {len(result.embeddings)} vectors for {len(batch)} texts"
                )
            vectors += map(_unit, result.embeddings)
        dimensions = self._dimensions or len(vectors[0])
        if any(len(vector) != dimensions for vector in vectors):
            raise UnusableAnswerError("got vectors of different lengths")
        self._dimensions = dimensions
        return vectors

    def _settings(self) -> "GoogleEmbeddingSettings":
        """Gemini embeds for search unless told that texts are compared with each other."""
        if self._endpoint.provider is not Provider.GEMINI:
            return {}
        if self._endpoint.model == "gemini-embedding-2":
            return {"google_task": "sentence similarity"}
        return {"google_task_type": "SEMANTIC_SIMILARITY"}


def _sendable(text: str) -> str:
    """Servers refuse an empty text, and a lone surrogate has no UTF-8 form."""
    return text[:MAX_CHARACTERS].encode(errors="replace").decode() or " "


def _unit(vector: Sequence[float]) -> list[float]:
    length = math.hypot(*vector)
    if not 0 < length < math.inf:
        raise UnusableAnswerError("got a vector that is empty, zero or not finite")
    return [value / length for value in vector]
