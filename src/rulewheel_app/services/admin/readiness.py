"""Whether a deployment's servers answer, and how far behind its work is."""

from collections.abc import Callable

import structlog
from prometheus_client import CollectorRegistry

from rulewheel.errors import OutageError
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_streams.runners.stored_metrics import LagCollector, MetaCollector

_log = structlog.get_logger()


def stored_metrics(deployment: Deployment) -> CollectorRegistry:
    """Those that are read from the database at each scrape."""
    registry = CollectorRegistry()
    registry.register(LagCollector(deployment.store, deployment.followers))
    registry.register(MetaCollector(deployment.store, deployment.settings.meta_loop))
    return registry


def readiness_of(deployment: Deployment) -> dict[str, str]:
    def use_database() -> None:
        with deployment.store.reading("") as state:
            state.steps.last()

    return {"database": _tried(use_database), "log": _tried(deployment.log.check)}


def _tried(check: Callable[[], None]) -> str:
    try:
        check()
    except OutageError as error:
        _log.warning("outage", role="readiness", cause=str(error))
        return "unavailable"
    return "ok"
