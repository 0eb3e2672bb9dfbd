"""Starting a worker."""

import os
import time
from collections.abc import Collection
from contextlib import closing
from threading import Event

import structlog
from prometheus_client import REGISTRY, start_http_server

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError, RulewheelError
from rulewheel.kafka.producer import Producer
from rulewheel.meta.chosen_rules import check_rules
from rulewheel.retry import through_outages
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment, broker_of, create_missing_topics
from rulewheel_app.json_logs import log_as_json
from rulewheel_app.services.admin.readiness import stored_metrics
from rulewheel_app.services.capture.webhook_merges import MergeReader

METRICS_PORT = 8378
_SECONDS_BETWEEN_TRIES = 2
_SECONDS_BETWEEN_REPEATS = 60
_log = structlog.get_logger()


def run_worker(settings: Settings, roles: Collection[Role], host: str, port: int | None) -> int:
    # Faust reads these as it is imported.
    hidden = {
        name: os.environ.pop(name) for name in list(os.environ) if name.startswith(("FAUST_", "F_"))
    }
    try:
        from rulewheel_streams.runners.worker import Worker
    except ImportError as error:
        raise RulewheelError(f"a worker needs Rulewheel's `cluster` extra: {error}") from error

    finally:
        os.environ.update(hidden)
    check_rules(settings.meta_loop)
    log_as_json()
    with closing(_once_reachable(settings)) as deployment:
        _serve_metrics(host, port)
        REGISTRY.register(stored_metrics(deployment))
        broker, projections = broker_of(settings), deployment.projections
        _log.info("starting", roles=list(roles), projections=list(projections))
        with closing(Producer(broker)) as producer:
            worker = Worker(
                deployment.context,
                broker,
                producer,
                projections,
                settings.batch_size,
                Event(),
                MergeReader(deployment).one_pass,
            )
            return worker.run(roles)


def _once_reachable(settings: Settings) -> Deployment:
    """The servers may be starting too."""
    notices: dict[str, float] = {}

    def notify(message: str) -> None:
        if time.monotonic() - notices.get(message, float("-inf")) > _SECONDS_BETWEEN_REPEATS:
            notices.clear()
            notices[message] = time.monotonic()
            _log.warning("notice", message=message)

    def start() -> Deployment:
        create_missing_topics(settings)
        return Deployment(settings, notify)

    def wait(error: OutageError, _tried: int) -> None:
        _log.warning("outage", role="start", cause=str(error))
        time.sleep(_SECONDS_BETWEEN_TRIES)

    return through_outages(wait)(start)


def _serve_metrics(host: str, port: int | None) -> None:
    try:
        if port != 0:
            start_http_server(port or METRICS_PORT, host)
    except OSError as error:
        cause = f"cannot serve metrics on {host}:{port or METRICS_PORT}: {error.strerror}"
        if port:
            raise RulewheelError(cause) from error
        _log.warning("no_metrics", cause=cause)  # a second worker on one machine must still start
