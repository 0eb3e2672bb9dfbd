"""Asking the broker to drop records: by offset from an input topic, by key from a kept one."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from rulewheel.errors import OutageError
from rulewheel.events.envelope import INPUTS, KEPT, Topic
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import COMPACTED

# The cleaner takes only closed segments, and usually waits until half of a topic is new.
EAGER = {"min.cleanable.dirty.ratio": "0"}
ROLL_SECONDS = 0.5
ROLLING = {"segment.ms": str(int(ROLL_SECONDS * 1000))}


class Purger:
    def __init__(self, broker: Broker, admin: Any) -> None:
        self._broker = broker
        self._admin = admin

    def delete_before(self, offsets: Mapping[tuple[Topic, int], int]) -> None:
        from kafka import TopicPartition

        name_of = self._broker.name_of
        places = {TopicPartition(name_of(t), part): end for (t, part), end in offsets.items()}
        if places:
            self._admin.delete_records(places)

    def identities(self) -> dict[str, str]:
        """By name. A topic that was deleted and made again has another."""
        names = [self._broker.name_of(topic) for topic in (*INPUTS, *KEPT)]
        return {one["name"]: str(one.get("topic_id")) for one in self._admin.describe_topics(names)}

    def uncompacted(self) -> list[Topic]:
        """Those of the kept topics that release 0.1.0 made, or an operator did."""
        found = self._admin.describe_configs(self._resources(KEPT), config_filter="all")["topic"]
        policies = {t: found[self._broker.name_of(t)]["cleanup.policy"]["value"] for t in KEPT}
        return [topic for topic, policy in policies.items() if "compact" not in policy]

    def compact(self, topics: Collection[Topic]) -> None:
        self.set(topics, COMPACTED)

    def set(self, topics: Collection[Topic], configs: Mapping[str, str]) -> None:
        self._require(self._admin.alter_configs(self._resources(topics, configs)))

    def unset(self, topics: Collection[Topic], configs: Mapping[str, str]) -> None:
        self._require(self._admin.reset_configs(self._resources(topics, configs)))

    def _resources(
        self, topics: Collection[Topic], configs: Mapping[str, str] | None = None
    ) -> list[Any]:
        from kafka.admin import ConfigResource

        names = map(self._broker.name_of, topics)
        return [ConfigResource("TOPIC", name, configs and dict(configs)) for name in names]

    def _require(self, answer: Mapping[str, Mapping[str, str]]) -> None:
        """The client returns a refusal, and raises nothing."""
        for name, result in answer["topic"].items():
            if result != "OK":
                raise OutageError(f"Kafka would not change the settings of {name}: {result}")


@contextmanager
def purging(broker: Broker) -> Iterator[Purger]:
    with broker.reached():
        from kafka import KafkaAdminClient

        with closing(KafkaAdminClient(**broker.client_options())) as admin:
            yield Purger(broker, admin)
