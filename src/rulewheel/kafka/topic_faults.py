"""Finding the topics that are missing, or that someone else made too small."""

from collections.abc import Collection
from contextlib import closing

from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import MAX_STEP_BYTES

# Just under Kafka's default, which holds the largest input.
_INPUT_BYTES = 1_000_000


def bytes_needed(topic: Topic) -> int:
    return MAX_STEP_BYTES if topic in (Topic.DECISIONS, Topic.DEAD_LETTERS) else _INPUT_BYTES


def require_topics(broker: Broker, topics: Collection[Topic]) -> None:
    """A producer would wait for a missing one, and then report only a time-out."""
    with broker.reached():
        from kafka import KafkaAdminClient
        from kafka.errors import UnknownTopicOrPartitionError

        with closing(KafkaAdminClient(**broker.client_options())) as admin:
            described = admin.describe_topics([broker.name_of(topic) for topic in topics])
    unknown = UnknownTopicOrPartitionError.errno
    if missing := sorted(one["name"] for one in described if one["error_code"] == unknown):
        raise OutageError(f"Kafka has no topic {', '.join(missing)}: run `rulewheel topics create`")


def small_topics(broker: Broker) -> dict[str, int]:
    """Each with the `max.message.bytes` that it needs."""
    needed = {broker.name_of(topic): bytes_needed(topic) for topic in Topic}
    with broker.reached():
        from kafka import KafkaAdminClient
        from kafka.admin import ConfigResource

        with closing(KafkaAdminClient(**broker.client_options())) as admin:
            resources = [ConfigResource("TOPIC", name) for name in needed]
            described = admin.describe_configs(resources, config_filter="all")["topic"]
    limits = {name: configs.get("max.message.bytes") for name, configs in described.items()}
    return {
        name: needed[name]
        for name, limit in limits.items()
        if limit and int(limit["value"]) < needed[name]
    }
