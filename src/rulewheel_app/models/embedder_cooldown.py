"""An embedder that is left alone for a while after it fails."""

import time
from collections.abc import Sequence

from rulewheel.domain.model_ports import Embedder
from rulewheel.errors import ModelUnavailableError

_REST_SECONDS = 300


class EmbedderWithCooldown:
    """Otherwise every batch of a backfill would wait out the same time limit."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._failure: tuple[float, str] | None = None

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        if self._failure and time.monotonic() < self._failure[0]:
            raise ModelUnavailableError(self._failure[1])
        try:
            return self._embedder.embed(texts)
        except ModelUnavailableError as error:
            self._failure = time.monotonic() + _REST_SECONDS, str(error)
            raise
