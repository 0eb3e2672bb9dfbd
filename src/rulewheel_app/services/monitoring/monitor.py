"""A process's readiness and metrics. Both answer within seconds, whichever server is down."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import structlog
from prometheus_client import REGISTRY, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from rulewheel.errors import OutageError
from rulewheel.waits import waited_seconds
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.monitoring.inputs import InputReader
from rulewheel_app.services.monitoring.probe import Probe
from rulewheel_streams.runners.rule_metrics import RuleCounter, rule_metrics
from rulewheel_streams.runners.stored_metrics import StoredMetrics

T = TypeVar("T")
# The projects whose names a caller may see. None is all of them.
Shown = Container[str] | None
_log = structlog.get_logger()


@dataclass
class Readiness:
    """`faults` make it unready, and `warnings` do not. Only `causes` may name an address."""

    checks: dict[str, object] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    causes: dict[str, str] = field(default_factory=dict)

    def answer(self, with_causes: bool) -> tuple[int, dict[str, object]]:
        status = "unavailable" if self.faults else "degraded" if self.warnings else "ok"
        body: dict[str, object] = {"status": status}
        if said := self.faults + self.warnings:
            body["detail"] = "; ".join(said)
        causes = {"causes": self.causes} if with_causes and self.causes else {}
        return 503 if self.faults else 200, body | self.checks | causes


class Monitor:
    def __init__(self, deployment: Deployment) -> None:
        self._settings, store = deployment.settings, deployment.store

        def use_database() -> bool:
            with store.reading("") as state:
                state.steps.last()
            return True

        def use_log() -> bool:
            deployment.log.check()
            return True

        self._database, self._log = Probe(use_database), Probe(use_log)
        self._inputs = Probe(InputReader(deployment).read)
        stored = StoredMetrics(store, deployment.followers, self._settings.meta_loop)
        self._stored = Probe(stored.read, costly=True)
        self._rules = Probe(RuleCounter(store, self._settings.metrics_rules).read, costly=True)

    def readiness(self) -> Readiness:
        """Input that nobody reads is only a warning: the process can still take events."""
        found = Readiness()
        asked = {"database": self._database.ask(), "log": self._log.ask()}
        asked_inputs = self._inputs.ask()
        down = [name for name, answer in asked.items() if not _tried(name, answer, found.causes)]
        found.checks = {name: "unavailable" if name in down else "ok" for name in asked}
        if down:
            found.faults.append(f"cannot use the {' and the '.join(down)}")
        elif (inputs := _tried("inputs", asked_inputs, found.causes)) is None:
            found.warnings.append("cannot tell what waits on the topics")
        else:
            said = found.faults if inputs.paused else found.warnings
            said += inputs.faults(self._settings.wait_timeout)
            if inputs.waiting:
                found.checks["waiting"] = inputs.waiting
        return found

    def metrics(self, shown: Callable[[], Shown]) -> Iterator[Metric]:
        """`shown` counts only while the database answers, since it may check a token."""
        database, log, inputs = self._database.ask(), self._log.ask(), self._inputs.ask()
        stored, rules = self._stored.ask(), self._rules.ask()
        names = Probe(_everything if self._settings.public_metrics else shown).ask()
        is_up = bool(_tried("database", database))
        yield GaugeMetricFamily("rulewheel_database_up", "Whether it answers.", value=is_up)
        if self._settings.kafka_servers:
            waiting = _tried("inputs", inputs) if is_up else None
            answers = bool(waiting if is_up else _tried("log", log))
            yield GaugeMetricFamily("rulewheel_kafka_up", "Whether it can be read.", value=answers)
            yield from waiting.gauges() if waiting else ()
        if is_up:
            yield from _tried("lags", stored) or ()
            if (counts := _tried("rules", rules)) is not None:
                yield from rule_metrics(counts, names())
        waits = CounterMetricFamily("rulewheel_waited_seconds", "On slow calls.", labels=["on"])
        for awaited, seconds in waited_seconds().items():
            waits.add_metric([awaited], seconds)
        yield waits


def _everything() -> Shown:
    return None


def exposition(metrics: Iterable[Metric]) -> bytes:
    """After the process's own."""

    class Given(Collector):
        def collect(self) -> Iterable[Metric]:
            return metrics

    return generate_latest(REGISTRY) + generate_latest(Given())


def _tried(name: str, answer: Callable[[], T], causes: dict[str, str] | None = None) -> T | None:
    try:
        return answer()
    except OutageError as error:
        _log.warning("outage", role="monitoring", probe=name, cause=str(error))
        if causes is not None:
            causes[name] = str(error)
        return None
