"""Appending to Kafka, with every delivery confirmed."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

from rulewheel.deadlines import Calls, NoAnswerError
from rulewheel.errors import OutageError
from rulewheel.events.bindings import STRUCTURED
from rulewheel.events.envelope import Event, Payload, Topic, kept_on
from rulewheel.events.log import Position
from rulewheel.events.wire import encode
from rulewheel.ids import content_id
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topic_faults import bytes_needed, require_topics
from rulewheel.kafka.topics import MAX_STEP_BYTES

_HEADERS = [("content-type", STRUCTURED.encode())]


class Message(NamedTuple):
    topic: Topic
    key: str
    value: bytes
    ordered_by: str | None = None  # in place of the key, it picks the partition

    @classmethod
    def of(cls, event: Event[Payload]) -> "Message":
        # A project's corrections and commands keep their order. Its verdicts spread out.
        topic = event.data.TOPIC
        return cls(topic, event.id if topic is Topic.VERDICTS else event.project, encode(event))

    @classmethod
    def kept(cls, topic: Topic, project: str, key: str, value: bytes) -> "Message":
        """The stored form of the event with this topic and key. A later one replaces it."""
        # A letter's id is its own, and it may name no project.
        key = key if topic is Topic.DEAD_LETTERS else f"{project}/{content_id(topic, key)}"
        topic = kept_on(topic)
        return cls(topic, key, value, project if topic is Topic.DECISIONS else None)


# The partitions that a message goes to, given how many there are.
_Among = Callable[[Message, int], Iterable[int]]


@dataclass
class _Delivery:
    client: Any = None
    is_given_up: bool = False


class Producer:
    """Connects on first use, and again after a failure. Threads may share one."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._client: Any = None
        self._found: set[Topic] = set()
        self._lock = Lock()
        self._calls = Calls("kafka", f"Kafka at {broker.servers}")

    def send(self, messages: Sequence[Message]) -> list[Position]:
        """Raises OutageError unless all are durable. Some may be even so, so send them again."""
        return self._send(messages, _its_partition)

    def send_to_each_partition(self, messages: Sequence[Message]) -> list[Position]:
        return self._send(messages, lambda _, count: range(count))

    def _send(self, messages: Sequence[Message], among: _Among) -> list[Position]:
        if not messages:
            return []
        delivery = _Delivery()
        with self._broker.reached():
            from kafka.errors import KafkaError, MessageSizeTooLargeError

            try:
                deliver = partial(self._deliver, messages, among, delivery)
                return self._calls.make(deliver, self._broker.timeout_seconds)
            except (KafkaError, NoAnswerError) as error:
                delivery.is_given_up, self._found = True, set()
                self._drop(delivery.client)  # it may hold records back, and send them out of order
                if isinstance(error, MessageSizeTooLargeError):
                    raise self._too_large(max(messages, key=lambda m: len(m.value))) from error
                raise

    def _deliver(
        self, messages: Sequence[Message], among: _Among, delivery: _Delivery
    ) -> list[Position]:
        topics, name_of = {message.topic for message in messages}, self._broker.name_of
        if new := topics - self._found:
            require_topics(self._broker, new)
            self._found |= new
        client = delivery.client = self._connected()
        counts = {topic: len(client.partitions_for(name_of(topic))) for topic in topics}
        futures = [
            (m.topic, client.send(name_of(m.topic), m.value, m.key.encode(), _HEADERS, n))
            for m in messages
            for n in among(m, counts[m.topic])
            if not delivery.is_given_up
        ]
        # `flush` returns quietly when the broker is dead. Only the futures tell.
        stored = [(topic, one.get(self._broker.timeout_seconds)) for topic, one in futures]
        return [Position(topic, one.partition, one.offset) for topic, one in stored]

    def close(self) -> None:
        self._drop(self._client)

    def _drop(self, client: Any) -> None:
        """Never a newer one, or each failure would fail the calls that came after it."""
        with self._lock:
            if client is None or client is not self._client:
                return
            self._client = None
        from kafka.errors import KafkaError

        client._sender.force_close()  # `close` raises before it gets there, if any record waits
        with suppress(KafkaError):
            client.close(timeout=0)

    def _too_large(self, message: Message) -> OutageError:
        return OutageError(
            f"Kafka refuses a record of {len(message.value):,} bytes: raise max.message.bytes of "
            f"{self._broker.name_of(message.topic)} to {bytes_needed(message.topic)}"
        )

    def _connected(self) -> Any:
        from kafka import KafkaProducer

        if client := self._client:
            return client
        patience = int(self._broker.timeout_seconds * 1000)
        # Outside the lock, or callers would each wait out the others' time-outs.
        made = KafkaProducer(
            **self._broker.client_options() | {"request_timeout_ms": patience // 2},
            acks="all",
            enable_idempotence=True,
            allow_auto_create_topics=False,  # such a topic would expire after a week
            max_block_ms=patience,
            delivery_timeout_ms=patience,
            max_request_size=MAX_STEP_BYTES,
            batch_size=256 * 1024,
            linger_ms=2,
        )
        with self._lock:
            client = self._client = self._client or made
        if client is not made:
            made.close(timeout=0)
        return client


def _its_partition(message: Message, count: int) -> list[int]:
    """As the Java client would choose."""
    from kafka.partitioner import murmur2

    return [(murmur2((message.ordered_by or message.key).encode()) & 0x7FFFFFFF) % count]
