"""The log, as producers and processors see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from rulewheel.events.envelope import Event, Payload, Topic


class Log(Protocol):
    def append(self, events: Sequence[Event[Payload]]) -> None:
        """When it returns, they are durable. Otherwise it raises OutageError."""


@dataclass(frozen=True)
class Record:
    """Bytes as they came. They may not be an event at all."""

    topic: Topic
    partition: int
    offset: int
    value: bytes

    @property
    def origin(self) -> str:
        return f"{self.topic}[{self.partition}]@{self.offset}"
