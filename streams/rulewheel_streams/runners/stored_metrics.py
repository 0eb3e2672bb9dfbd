"""The metrics that are read from the database at each scrape, so a command's work counts too."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from rulewheel.errors import OutageError
from rulewheel.meta.chosen_rules import enabled_rules
from rulewheel.meta.settings import MetaLoopSettings
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.outbox import backlog
from rulewheel_projections.sql.state.meta import verdict_counts
from rulewheel_projections.sql.store import Store


class LagCollector(Collector):
    def __init__(self, store: Store, followers: Sequence[str]) -> None:
        self._store = store
        self._followers = followers

    def collect(self) -> Iterator[Metric]:
        try:
            gauges = self._gauges()
        except OutageError:
            gauges = []
        yield GaugeMetricFamily("rulewheel_database_up", "Whether it answers.", value=bool(gauges))
        yield from gauges

    def _gauges(self) -> list[Metric]:
        database, label = self._store.database, ["projection"]
        lag = GaugeMetricFamily(
            "rulewheel_projection_lag", "Steps not yet dealt with.", labels=label
        )
        age = GaugeMetricFamily(
            "rulewheel_projection_age_seconds",
            "How long the oldest of them has waited.",
            labels=label,
        )
        waiting = {name: self._waiting(name) for name in self._followers}
        for name, (count, since) in (waiting | {"outbox": backlog(database)}).items():
            lag.add_metric([name], count)
            age.add_metric([name], (datetime.now(UTC) - since).total_seconds() if since else 0)
        letters = DeadLetters(database).count()
        return [
            lag,
            age,
            GaugeMetricFamily("rulewheel_dead_letters", "On the list.", value=letters),
        ]

    def _waiting(self, name: str) -> tuple[int, datetime | None]:
        lags, times = Follower(self._store.database, name).behind(), []
        for lag in lags:
            with self._store.reading(lag.project) as state:
                times.append(state.journal.recorded_at(lag.reached + 1))
        return sum(lag.last - lag.reached for lag in lags), min(filter(None, times), default=None)


class MetaCollector(Collector):
    """Its labels are the rules that this process was started with, each from zero."""

    def __init__(self, store: Store, settings: MetaLoopSettings) -> None:
        self._store = store
        self._names = [rule.name for rule in enabled_rules(settings)]

    def collect(self) -> Iterator[Metric]:
        try:
            with self._store.database.reading() as connection:
                counts = verdict_counts(connection)
        except OutageError:
            return  # `rulewheel_database_up` tells of it
        family = CounterMetricFamily(
            "rulewheel_meta_rule_evaluations",
            "Verdicts of meta rules.",
            labels=["rule", "severity"],
        )
        for name in self._names:
            for severity in ("pass", "warn", "fail", "skip"):
                family.add_metric([name, severity], counts[name, severity])
        yield family
