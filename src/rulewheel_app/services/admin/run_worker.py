"""Starting a worker."""

import os
import time
from collections.abc import Callable, Collection
from contextlib import closing
from functools import partial
from threading import Event

import structlog

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError, RulewheelError
from rulewheel.kafka.producer import Producer
from rulewheel.meta.chosen_rules import check_rules
from rulewheel.retry import through_outages
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment, broker_of, create_missing_topics
from rulewheel_app.json_logs import log_as_json
from rulewheel_app.services.capture.webhook_merges import MergeReader
from rulewheel_app.services.monitoring.worker_status import WorkerStatus
from rulewheel_streams.runners.vitals import State

_SECONDS_BETWEEN_TRIES = 2
_SECONDS_BETWEEN_REPEATS = 60
_log = structlog.get_logger()


def run_worker(
    settings: Settings, roles: Collection[Role], status: WorkerStatus, listen: Callable[[], None]
) -> int:
    """`listen` opens the probes, before any server is waited for."""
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
    listen()
    waiting = partial(status.vitals.note, roles, State.STARTING)
    with closing(_once_reachable(settings, waiting)) as deployment:
        status.watch(deployment)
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
                status.vitals,
            )
            return worker.run(roles)


def _once_reachable(settings: Settings, waiting: Callable[[str], None]) -> Deployment:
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
        waiting(str(error))
        time.sleep(_SECONDS_BETWEEN_TRIES)

    return through_outages(wait)(start)
