"""Appending to Kafka, with every delivery confirmed."""

from collections.abc import Sequence
from threading import Lock
from typing import Any, NamedTuple

from rulewheel.events.bindings import STRUCTURED
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.log import Position
from rulewheel.events.wire import encode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import MAX_STEP_BYTES

_HEADERS = [("content-type", STRUCTURED.encode())]


class Message(NamedTuple):
    topic: Topic
    key: str
    value: bytes

    @classmethod
    def of(cls, event: Event[Payload]) -> "Message":
        # A project's corrections and commands keep their order. Its verdicts spread out.
        topic = event.data.TOPIC
        return cls(topic, event.id if topic is Topic.VERDICTS else event.project, encode(event))


class Producer:
    """Connects on first use, and again after a failure. Threads may share one."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._client: Any = None
        self._lock = Lock()

    def send(self, messages: Sequence[Message]) -> list[Position]:
        """Raises OutageError unless all are durable. Some may be even so, so send them again."""
        if not messages:
            return []
        client, name_of = None, self._broker.name_of
        with self._broker.reached():
            from kafka.errors import KafkaError

            try:
                client = self._connected()
                futures = [
                    client.send(name_of(m.topic), m.value, m.key.encode(), _HEADERS)
                    for m in messages
                ]
                # `flush` returns quietly when the broker is dead. Only the futures tell.
                stored = [future.get(self._broker.timeout_seconds) for future in futures]
            except KafkaError:
                self._drop(client)  # it may hold records back, and send them out of order later
                raise
        return [
            Position(m.topic, s.partition, s.offset) for m, s in zip(messages, stored, strict=True)
        ]

    def close(self) -> None:
        self._drop(self._client)

    def _connected(self) -> Any:
        from kafka import KafkaProducer

        patience = int(self._broker.timeout_seconds * 1000)
        with self._lock:
            self._client = self._client or KafkaProducer(
                **self._broker.client_options(),
                acks="all",
                enable_idempotence=True,
                allow_auto_create_topics=False,  # such a topic would expire after a week
                max_block_ms=patience,
                request_timeout_ms=patience // 2,
                delivery_timeout_ms=patience,
                max_request_size=MAX_STEP_BYTES,
                batch_size=256 * 1024,
                linger_ms=2,
            )
            return self._client

    def _drop(self, client: Any) -> None:
        with self._lock:
            if client is None or client is not self._client:
                return
            self._client = None
        client.close(timeout=0)
