"""Embedded, no worker runs, so a server applies what waits and runs the overdue jobs itself."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

import structlog

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.capture.webhook_merges import MergeReader

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_BETWEEN_ROUNDS = 60
_SECONDS_TO_FINISH = 5
_log = structlog.get_logger()


class Drainer:
    """In a cluster it does nothing."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._embedded = not deployment.settings.kafka_servers
        self._wanted: set[str] = set()
        self._lock = Lock()
        self._woken, self._stopped = Event(), Event()
        self._next_round = 0.0
        # A drain may be killed at any point, so a slow model need not hold up the exit.
        self._thread = Thread(target=self._run, name="drainer", daemon=True)

    def start(self) -> None:
        if self._embedded:
            self._thread.start()
            if self._deployment.settings.github_webhook_secret:
                # In a thread of its own, so that a slow GitHub holds up no drain.
                reader = MergeReader(self._deployment)
                Thread(target=self._read_merges, args=[reader], name="merges", daemon=True).start()

    def wake(self, project: str) -> None:
        if self._embedded:
            with self._lock:
                self._wanted.add(project)
            self._woken.set()

    def stop(self) -> None:
        self._stopped.set()
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(_SECONDS_TO_FINISH)

    def _run(self) -> None:
        while not self._stopped.is_set():
            with _logging_failure("drain"):
                for project in self._due():
                    self._deployment.settle(project)
            self._woken.wait(_SECONDS_BETWEEN_LOOKS)
            self._woken.clear()

    def _read_merges(self, reader: MergeReader) -> None:
        while not self._stopped.is_set():
            with _logging_failure(Role.GITHUB):
                reader.one_pass()
            self._stopped.wait(_SECONDS_BETWEEN_LOOKS)

    def _due(self) -> list[str]:
        projects = set(self._deployment.inbox.backlog())  # other processes append too
        if time.monotonic() >= self._next_round:
            projects.update(self._deployment.store.projects())
            self._next_round = time.monotonic() + _SECONDS_BETWEEN_ROUNDS
        with self._lock:
            wanted, self._wanted = self._wanted, set()
        return sorted(projects | wanted)


@contextmanager
def _logging_failure(role: str) -> Iterator[None]:
    try:
        yield
    except OutageError as error:
        _log.warning("outage", role=role, cause=str(error))
    except Exception:  # noqa: BLE001 - the work stays due, and a dead thread would hide it
        _log.exception("failed", role=role)
