"""The meta-loop's counter. It is read from the database, so a command's steps count too."""

from collections.abc import Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from rulewheel.errors import OutageError
from rulewheel.meta.chosen_rules import enabled_rules
from rulewheel.meta.settings import MetaLoopSettings
from rulewheel_projections.sql.state.meta import verdict_counts
from rulewheel_projections.sql.store import Store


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
