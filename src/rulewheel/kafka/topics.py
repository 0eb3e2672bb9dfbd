"""Creating the topics, and reading them outside a consumer group."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from time import monotonic
from typing import Any

from rulewheel.errors import OutageError
from rulewheel.events.envelope import KEPT, Topic
from rulewheel.events.log import Position, Record, records_in
from rulewheel.kafka.broker import Broker

# A step holds up to a hundred edits with their embeddings, so it may outgrow an input.
MAX_STEP_BYTES = 8 * 1024 * 1024
_FOREVER = {"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete"}
_LARGE = {"max.message.bytes": str(MAX_STEP_BYTES)}
# Nothing expires, but `delete` lets an upgrade remove records by their offsets.
COMPACTED = _FOREVER | {"cleanup.policy": "compact,delete", "min.compaction.lag.ms": "0"}
_CONFIGS = dict.fromkeys(KEPT, COMPACTED | _LARGE)
_TAIL = 16

Offsets = dict[int, int]


def create_topics(broker: Broker, partitions: int, replication: int | None) -> list[str]:
    """Returns those that were missing. With no replication given, it is three where that can be."""
    with broker.reached():
        from kafka import KafkaAdminClient
        from kafka.errors import TopicAlreadyExistsError

        with closing(KafkaAdminClient(**broker.client_options())) as admin:
            present = set(admin.list_topics())
            copies = replication or min(3, len(admin.describe_cluster()["brokers"]))
            durable = {"min.insync.replicas": str(min(2, max(1, copies - 1)))}
            created = []
            for topic in Topic:
                name, configs = broker.name_of(topic), _CONFIGS.get(topic, _FOREVER) | durable
                shape = {
                    "num_partitions": partitions,
                    "replication_factor": copies,
                    "configs": configs,
                }
                try:
                    if name not in present:
                        admin.create_topics({name: shape}, wait_for_metadata=True)
                        created.append(name)
                except TopicAlreadyExistsError:
                    pass  # another worker is starting too
            return created


def expiring_topics(broker: Broker) -> list[str]:
    """Those that a restore needs whole, and that someone else made to lose records."""
    with broker.reached():
        from kafka import KafkaAdminClient
        from kafka.admin import ConfigResource

        names = {broker.name_of(topic): topic for topic in Topic}
        with closing(KafkaAdminClient(**broker.client_options())) as admin:
            resources = [ConfigResource("TOPIC", name) for name in names]
            described = admin.describe_configs(resources, config_filter="all")["topic"]
    return [
        name
        for name, configs in described.items()
        if any(configs[key]["value"] != value for key, value in _wanted(names[name]))
    ]


def _wanted(topic: Topic) -> list[tuple[str, str]]:
    """A worker gives the kept topics their policy."""
    return [item for item in _FOREVER.items() if topic not in KEPT or item[0] != "cleanup.policy"]


class TopicReader:
    def __init__(self, broker: Broker, consumer: Any) -> None:
        self._broker = broker
        self._consumer = consumer

    def ends(self, topic: Topic) -> Offsets:
        """By partition, the offset that the next record will get."""
        ends = self._consumer.end_offsets(self._partitions(topic))
        return {place.partition: offset for place, offset in ends.items()}

    def beginnings(self, topic: Topic) -> Offsets:
        """By partition, the offset below which all has been deleted."""
        starts = self._consumer.beginning_offsets(self._partitions(topic))
        return {place.partition: offset for place, offset in starts.items()}

    def from_time(self, topic: Topic, time: datetime) -> Offsets:
        asked = dict.fromkeys(self._partitions(topic), max(0, int(time.timestamp() * 1000)))
        found = self._consumer.offsets_for_times(asked).items()
        return self.ends(topic) | {place.partition: one.offset for place, one in found if one}

    def holds(self, place: Position) -> bool:
        starts, ends = {place.partition: place.offset}, {place.partition: place.offset + 1}
        return any(self.read(place.topic, starts, 1, ends))

    def tail(
        self,
        topic: Topic,
        starts: Mapping[int, int],
        ends: Offsets | None = None,
        wanted: Callable[[Record], bool] = lambda _: True,
    ) -> list[Record]:
        """The last few such records of each partition, between `starts` and `ends`."""
        ends = self.ends(topic) if ends is None else ends
        floor = {part: max(at, starts.get(part, 0)) for part, at in self.beginnings(topic).items()}
        found: list[Record] = []
        depth = _TAIL
        # The last offsets may all be those of aborted records, or of marks.
        while ends := {part: end for part, end in ends.items() if end > floor[part]}:
            near = {part: max(floor[part], end - depth) for part, end in ends.items()}
            for batch in self.read(topic, near, depth, ends):
                found += filter(wanted, batch)
            heard = {record.partition for record in found}
            ends, depth = {part: at for part, at in near.items() if part not in heard}, depth * 4
        return found

    def read(
        self, topic: Topic, starts: Mapping[int, int], size: int, ends: Offsets | None = None
    ) -> Iterator[list[Record]]:
        """Batches from `starts` up to `ends`, or else to where the topic ends now."""
        now, consumer = self.ends(topic), self._consumer
        for place in self._partitions(topic):
            part = place.partition
            end = now[part] if ends is None else min(now[part], ends.get(part, 0))
            start = starts.get(part, 0)
            consumer.assign([place])
            consumer.seek(place, start)
            heard = monotonic()
            while start < end:
                fetched = consumer.poll(timeout_ms=500, max_records=size).get(place, [])
                if fetched:
                    yield records_in(topic, (one for one in fetched if one.offset < end))
                    heard = monotonic()
                elif monotonic() - heard > self._broker.timeout_seconds:
                    raise OutageError(f"Kafka stopped sending {self._broker.name_of(topic)}")
                start = consumer.position(place) or start

    def first_stamps(
        self, topic: Topic, partition: int, start: int, end: int
    ) -> tuple[list[int], int]:
        """The timestamps of one fetch's records, in milliseconds, and the offset after them."""
        (place,) = (one for one in self._partitions(topic) if one.partition == partition)
        consumer, began = self._consumer, monotonic()
        fetched: list[Any] = []
        consumer.assign([place])
        consumer.seek(place, start)
        while start < end and not fetched:
            if monotonic() - began > self._broker.timeout_seconds:
                raise OutageError(f"Kafka stopped sending {self._broker.name_of(topic)}")
            fetched = consumer.poll(timeout_ms=50, max_records=5000).get(place, [])
            start = consumer.position(place) or start
        return [record.timestamp for record in fetched], start

    def _partitions(self, topic: Topic) -> list[Any]:
        from kafka import TopicPartition

        name = self._broker.name_of(topic)
        if not (numbers := self._consumer.partitions_for_topic(name)):
            raise OutageError(f"Kafka has no topic {name}: run `rulewheel topics create`")
        return [TopicPartition(name, number) for number in sorted(numbers)]


@contextmanager
def reading(broker: Broker) -> Iterator[TopicReader]:
    with broker.reached():
        from kafka import KafkaConsumer

        consumer = KafkaConsumer(
            **broker.client_options(),
            enable_auto_commit=False,
            isolation_level="read_committed",
            auto_offset_reset="earliest",
            allow_auto_create_topics=False,
            fetch_max_wait_ms=20,  # a fetch past one partition's end holds up the next one's
        )
        with closing(consumer):
            yield TopicReader(broker, consumer)
