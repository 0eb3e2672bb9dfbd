"""What the pipeline asks of a model. Both kinds are optional."""

from collections.abc import Sequence
from typing import Protocol


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Names the vector space. Vectors are compared only when their names are equal."""

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        """One vector for each text, whatever its neighbours. Raises ModelUnavailableError."""


class Reader(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, instructions: str, message: str) -> str:
        """Within the reader's own time limit. Raises ModelUnavailableError."""


class RemoteReader(Reader, Protocol):
    """One that a person must agree to."""

    @property
    def recipient(self) -> str:
        """Who gets the text, in words. Consent holds only while this stays the same."""

    @property
    def tokens_counted(self) -> int:
        """Sent so far, by the reader's own count. It stands still where there is none."""
