"""A worker's /healthz, /readyz and /metrics. They are served by threads, apart from its work."""

import json
import socket
from collections.abc import Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

import structlog
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from rulewheel.errors import OutageError
from rulewheel_app.http.gate import Gate
from rulewheel_app.http.listening import listen, resolved, url_of
from rulewheel_app.http.scrapers import is_local, projects_shown
from rulewheel_app.services.monitoring.monitor import Shown, exposition
from rulewheel_app.services.monitoring.worker_status import WorkerStatus

_log = structlog.get_logger()


def serve_probes(status: WorkerStatus, host: str, ports: Iterable[int]) -> None:
    """On the first of the ports that is free, for as long as the process runs."""
    listener = listen(*resolved(host), ports)
    Thread(target=_Server(listener, status).serve_forever, name="probes", daemon=True).start()
    _log.info("listening", url=url_of(listener))


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, status: WorkerStatus) -> None:
        super().__init__(listener.getsockname()[:2], _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.status = listener, status

    def handle_error(self, *_: Any) -> None:
        _log.exception("failed", role="monitoring")


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def do_GET(self) -> None:
        status, peer = self.server.status, self.client_address[0]
        headers = Headers(dict(self.headers.items()))

        def shown() -> Shown:
            assert status.deployment is not None
            return projects_shown(Gate(status.deployment, exposed=True), peer, headers)

        try:
            match self.path.partition("?")[0]:
                case "/metrics":
                    self._send(200, exposition(status.metrics(shown)), CONTENT_TYPE_PLAIN_0_0_4)
                case "/healthz":
                    self._send_json(*status.health().answer(is_local(peer, headers)))
                case "/readyz":
                    self._send_json(*status.readiness().answer(is_local(peer, headers)))
                case _:
                    raise HTTPException(404, "a worker serves /healthz, /readyz and /metrics")
        except HTTPException as refusal:
            self._send_json(refusal.status_code, {"detail": refusal.detail})
        except OutageError as error:
            self._send_json(503, {"detail": str(error)})

    def log_message(self, *_: Any, **__: Any) -> None:
        """Probes and scrapes would drown the rest."""

    def _send_json(self, code: int, body: object) -> None:
        self._send(code, json.dumps(body).encode(), "application/json")

    def _send(self, code: int, body: bytes, content_type: str) -> None:
        with suppress(ConnectionError):  # the caller gave up
            self.send_response(code)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
