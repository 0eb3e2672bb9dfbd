"""What waits on a cluster's input topics, and whether the workers may take it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from rulewheel.events.envelope import INPUTS
from rulewheel.kafka.backlog import Backlog, backlog_of
from rulewheel.kafka.topics import reading
from rulewheel_app.deployment.deployment import Deployment, broker_of
from rulewheel_app.terminal import counted
from rulewheel_projections.sql.offsets import Offsets
from rulewheel_streams.metrics import stage_of
from rulewheel_streams.runners.stale_database_guard import Attachment

_PAUSED = (
    "the workers are paused, since this database lacks what the topics have held: "
    "run `rulewheel rebuild --from-topics`"
)


@dataclass(frozen=True)
class Inputs:
    """By the topic's short name, which is also that of the role that reads it."""

    backlogs: Mapping[str, Backlog] = field(default_factory=dict)
    paused: bool = False

    @property
    def waiting(self) -> dict[str, int]:
        return {name: one.count for name, one in self.backlogs.items() if one.count}

    def faults(self, patience: float) -> list[str]:
        """Sentences that name no project and no address."""
        advice = "" if self.paused else ": check that a worker has the role {}"
        return [_PAUSED] * self.paused + [
            f"the {name} topic has {counted(one.count, 'unhandled event')}, "
            f"the oldest for {one.seconds:,.0f} s{advice.format(name)}"
            for name, one in self.backlogs.items()
            if one.seconds > patience
        ]

    def gauges(self) -> Iterator[Metric]:
        lag = GaugeMetricFamily("rulewheel_input_lag", "Events not yet handled.", labels=["topic"])
        age = GaugeMetricFamily(
            "rulewheel_input_age_seconds", "How long the oldest has waited.", labels=["topic"]
        )
        for name, one in self.backlogs.items():
            lag.add_metric([name], one.count)
            age.add_metric([name], one.seconds)
        yield from (lag, age)
        yield GaugeMetricFamily(
            "rulewheel_paused", "Whether workers wait for a restore.", value=self.paused
        )


class InputReader:
    """It changes nothing. Without Kafka nothing waits, since whoever writes also applies."""

    def __init__(self, deployment: Deployment) -> None:
        self._database, settings = deployment.database, deployment.settings
        self._broker = broker_of(settings) if settings.kafka_servers else None
        self._attachment = self._broker and Attachment(self._database, self._broker)

    def read(self) -> Inputs:
        if not (self._broker and self._attachment):
            return Inputs()
        backlogs, lacks_input = {}, False
        with reading(self._broker) as reader:
            # First, since input is deleted only after it has been noted as handled.
            firsts = {topic: reader.beginnings(topic) for topic in INPUTS}
            handled = Offsets(self._database).all()
            for topic in INPUTS:
                own = {part: handled.get((topic, part), 0) for part in firsts[topic]}
                lacks_input |= any(own[part] < first for part, first in firsts[topic].items())
                backlogs[stage_of(topic)] = backlog_of(reader, topic, own)
        return Inputs(backlogs, lacks_input or self._attachment.is_behind())
