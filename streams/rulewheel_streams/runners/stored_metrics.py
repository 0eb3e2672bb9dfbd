"""The metrics that are read from the database at each scrape, so a command's work counts too."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from rulewheel.meta.chosen_rules import enabled_rules
from rulewheel.meta.settings import MetaLoopSettings
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.outbox import backlog
from rulewheel_projections.sql.purges import overdue_seconds
from rulewheel_projections.sql.state.meta import verdict_counts
from rulewheel_projections.sql.store import Store


class StoredMetrics:
    def __init__(self, store: Store, followers: Sequence[str], meta: MetaLoopSettings) -> None:
        self._store = store
        self._followers = followers
        self._meta_rules = [rule.name for rule in enabled_rules(meta)]

    def read(self) -> list[Metric]:
        database = self._store.database
        letters, overdue = DeadLetters(database).count(), overdue_seconds(database)
        return [
            *self._lags(),
            GaugeMetricFamily("rulewheel_dead_letters", "On the list.", value=letters),
            GaugeMetricFamily(
                "rulewheel_forgetting_overdue_seconds",
                "How long Kafka has kept forgotten text beyond its time.",
                value=overdue,
            ),
            self._meta_verdicts(),
        ]

    def _lags(self) -> Iterator[Metric]:
        label = ["projection"]
        lag = GaugeMetricFamily(
            "rulewheel_projection_lag", "Steps not yet dealt with.", labels=label
        )
        age = GaugeMetricFamily(
            "rulewheel_projection_age_seconds",
            "How long the oldest of them has waited.",
            labels=label,
        )
        waiting = {name: self._waiting(name) for name in self._followers}
        for name, (count, since) in (waiting | {"outbox": backlog(self._store.database)}).items():
            lag.add_metric([name], count)
            age.add_metric([name], (datetime.now(UTC) - since).total_seconds() if since else 0)
        yield from (lag, age)

    def _waiting(self, name: str) -> tuple[int, datetime | None]:
        lags, times = Follower(self._store.database, name).behind(), []
        for lag in lags:
            with self._store.reading(lag.project) as state:
                times.append(state.journal.recorded_at(lag.reached + 1))
        return sum(lag.last - lag.reached for lag in lags), min(filter(None, times), default=None)

    def _meta_verdicts(self) -> Metric:
        """Its labels are the rules that this process was started with, each from zero."""
        with self._store.database.reading() as connection:
            counts = verdict_counts(connection)
        family = CounterMetricFamily(
            "rulewheel_meta_rule_evaluations",
            "Verdicts of meta rules.",
            labels=["rule", "severity"],
        )
        for name in self._meta_rules:
            for severity in ("pass", "warn", "fail", "skip"):
                family.add_metric([name, severity], counts[name, severity])
        return family
