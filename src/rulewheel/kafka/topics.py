"""Creating the topics, and reading them outside a consumer group."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from time import monotonic
from typing import Any

from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record, records_in
from rulewheel.kafka.broker import Broker

# A step holds up to a hundred edits with their embeddings, so it may outgrow an input.
MAX_STEP_BYTES = 8 * 1024 * 1024
_FOREVER = {"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete"}
_THIRTY_DAYS = {"retention.ms": str(30 * 24 * 3600 * 1000)}
_LARGE = {"max.message.bytes": str(MAX_STEP_BYTES)}
_TAIL = 16
_CONFIGS = {Topic.DECISIONS: _FOREVER | _LARGE, Topic.DEAD_LETTERS: _THIRTY_DAYS | _LARGE}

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

        names = [broker.name_of(topic) for topic in Topic if topic is not Topic.DEAD_LETTERS]
        with closing(KafkaAdminClient(**broker.client_options())) as admin:
            resources = [ConfigResource("TOPIC", name) for name in names]
            described = admin.describe_configs(resources, config_filter="all")["topic"]
    return [
        name
        for name, configs in described.items()
        if any(configs[key]["value"] != value for key, value in _FOREVER.items() if key in configs)
    ]


class TopicReader:
    def __init__(self, broker: Broker, consumer: Any) -> None:
        self._broker = broker
        self._consumer = consumer

    def ends(self, topic: Topic) -> Offsets:
        """By partition, the offset that the next record will get."""
        ends = self._consumer.end_offsets(self._partitions(topic))
        return {place.partition: offset for place, offset in ends.items()}

    def tail(self, topic: Topic, starts: Mapping[int, int]) -> list[Record]:
        """The last few records of each partition, from `starts` on."""
        ends, depth = self.ends(topic), _TAIL
        while True:
            near = {part: max(starts.get(part, 0), end - depth) for part, end in ends.items()}
            found = [record for batch in self.read(topic, near, depth) for record in batch]
            # The last offsets may all be those of aborted records, or of transactions' markers.
            silent = near.keys() - {record.partition for record in found}
            if all(near[part] <= starts.get(part, 0) for part in silent):
                return found
            depth *= _TAIL

    def read(self, topic: Topic, starts: Mapping[int, int], size: int) -> Iterator[list[Record]]:
        """Batches from `starts` up to where the topic ends now."""
        ends, consumer = self.ends(topic), self._consumer
        for place in self._partitions(topic):
            end, start = ends[place.partition], starts.get(place.partition, 0)
            consumer.assign([place])
            consumer.seek(place, start)
            heard = monotonic()
            while start < end:
                fetched = consumer.poll(timeout_ms=500, max_records=size).get(place, [])
                if fetched:
                    yield records_in(topic, fetched)
                    heard = monotonic()
                elif monotonic() - heard > self._broker.timeout_seconds:
                    raise OutageError(f"Kafka stopped sending {self._broker.name_of(topic)}")
                start = consumer.position(place) or start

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
            request_timeout_ms=int(broker.timeout_seconds * 1000),
        )
        with closing(consumer):
            yield TopicReader(broker, consumer)
