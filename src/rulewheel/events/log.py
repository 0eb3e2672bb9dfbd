"""Places in the log, and what is found there."""

from dataclasses import dataclass

from rulewheel.events.envelope import Topic


@dataclass(frozen=True, slots=True)
class Position:
    topic: Topic
    partition: int
    offset: int

    @property
    def origin(self) -> str:
        return f"{self.topic}[{self.partition}]@{self.offset}"


@dataclass(frozen=True, slots=True)
class Record(Position):
    """Bytes as they came. They may not be an event at all."""

    value: bytes
