"""Places in the log, and what is found there."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rulewheel.events.bindings import from_kafka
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
    """In structured mode, however it came. It may not be an event at all."""

    value: bytes


def records_in(topic: Topic, messages: Iterable[Any]) -> list[Record]:
    """From a Kafka client's messages. The events of a batch share its offset."""
    return [
        Record(topic, message.partition, message.offset, value)
        for message in messages
        for value in from_kafka(message.headers, message.value)
    ]
