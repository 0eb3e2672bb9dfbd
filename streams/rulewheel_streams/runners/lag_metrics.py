"""How far each follower is behind, read from the database whenever Prometheus asks."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from rulewheel.errors import OutageError
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.outbox import backlog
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
