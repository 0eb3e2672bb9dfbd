"""What every request goes through: the gate, the body's limits, the count and the log."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPMethod

import structlog
from prometheus_client import Counter, Histogram
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rulewheel_app.http.bodies import read_json_body
from rulewheel_app.http.gate import Gate, foreign_sign
from rulewheel_app.http.problems import answer_to

API = "/api/v1"
WEBHOOK = f"{API}/github/webhook"
_REQUESTS = Counter("rulewheel_http_requests", "Requests answered.", ["method", "route", "status"])
_DURATION = Histogram(
    "rulewheel_http_request_seconds",
    "Time spent on one request.",
    ["route"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
)
_CLIENT_LEFT = 499
Answer = Callable[[Request, Exception], Response]
_log = structlog.get_logger()


class Guarded:
    """The gate comes first, so that a stranger's body is never read."""

    def __init__(self, app: ASGIApp, gate: Gate) -> None:
        self._app = app
        self._gate = gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The webhook checks a signature in place of a token, and GitHub's bodies are larger.
        if scope["type"] != "http" or scope["path"] == WEBHOOK:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        if not scope["path"].startswith("/api"):
            # Not in the routes' threads, or a slow broker would fail the health check too.
            if foreign_sign(request.headers):  # only then may it ask the database
                await asyncio.to_thread(self._gate.admit_probe, request.headers)
            return await self._app(scope, receive, send)
        # A lasting token is never taken from an address, which a proxy would log.
        in_address = request.query_params.get("token", "")
        own = in_address if self._gate.is_the_runs(in_address) else None
        request.state.token = await run_in_threadpool(self._gate.admit, request.headers, own)
        unread: list[Message] = [{"type": "http.request", "body": await read_json_body(request)}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send)


class RequestObserver:
    """Answers for whatever is raised within. No label holds anything that a caller chose."""

    def __init__(self, app: ASGIApp, answer: Answer = lambda _, error: answer_to(error)) -> None:
        self._app = app
        self._answer = answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), _CLIENT_LEFT

        async def send_noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-store"
            await send(message)

        try:
            await self._app(scope, receive, send_noted)
        except ClientDisconnect:
            pass
        except Exception as error:
            if status != _CLIENT_LEFT:
                raise
            await self._answer(Request(scope), error)(scope, receive, send_noted)
        return _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "none")
    _REQUESTS.labels(method, route, status).inc()
    _DURATION.labels(route).observe(seconds)
    if scope["path"].startswith("/api"):  # probes and scrapes would drown the rest
        token = scope.get("state", {}).get("token")
        fields = {"method": method, "route": route, "status": status}
        _log.info("request", **fields, actor=token and token.name, seconds=round(seconds, 4))
