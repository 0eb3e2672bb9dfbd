"""Makes one call to a hosted model: within its time limit, and with one kind of failure."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from importlib import import_module
from threading import TIMEOUT_MAX, Thread
from typing import TYPE_CHECKING, TypeVar

from rulewheel.errors import ModelUnavailableError
from rulewheel_app.models.endpoint import Endpoint, Provider

if TYPE_CHECKING:
    from httpx2 import AsyncClient

T = TypeVar("T")

_LONGEST_CAUSE = 200
_LIBRARIES = {
    Provider.GEMINI: "pydantic_ai.models.google",
    Provider.ANTHROPIC: "pydantic_ai.models.anthropic",
    Provider.OPENAI: "pydantic_ai.models.openai",
}


class UnusableAnswerError(Exception):
    """The server answered, but not with what was asked for."""


def call(endpoint: Endpoint, ask: Callable[["AsyncClient"], Awaitable[T]]) -> T:
    """What `ask` returns, or ModelUnavailableError. Blocks; safe from any thread."""
    _import_library(endpoint)
    key = endpoint.key()
    answer: Future[T] = Future()
    # Its own thread, since a name lookup cannot be cancelled and the caller may run a loop.
    Thread(target=lambda: asyncio.run(_settle(answer, endpoint, ask)), daemon=True).start()
    done, _ = wait([answer], min(endpoint.timeout_seconds, TIMEOUT_MAX))
    error = answer.exception() if done else TimeoutError()
    if error is None:
        return answer.result()
    cause = " ".join(_cause(error, endpoint).split())
    if key:
        cause = cause.replace(key, "[key]")
    # Not chained: a server's error may repeat the key, and a traceback would print it.
    raise ModelUnavailableError(f"{endpoint.label}: {cause[:_LONGEST_CAUSE]}")


def _import_library(endpoint: Endpoint) -> None:
    try:
        import_module(_LIBRARIES[endpoint.provider])
    except ImportError as error:
        raise ModelUnavailableError(
            f"{endpoint.label} needs the models extra: "
            "run pip install '.[models]' in Rulewheel's folder"
        ) from error


async def _settle(
    answer: Future[T], endpoint: Endpoint, ask: Callable[["AsyncClient"], Awaitable[T]]
) -> None:
    from rulewheel_app.models.hosted_clients import http_client

    try:
        async with asyncio.timeout(endpoint.timeout_seconds), http_client(endpoint) as http:
            result = await ask(http)
    # The libraries trust an answer's shape, so a malformed one can raise anything.
    except Exception as error:  # noqa: BLE001
        answer.set_exception(error)
    else:
        answer.set_result(result)


def _cause(error: BaseException, endpoint: Endpoint) -> str:
    from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError

    match error:
        case TimeoutError():
            return f"no answer within {endpoint.timeout_seconds:g} s"
        case UnusableAnswerError():
            return str(error)
        case ModelHTTPError(status_code=401 | 403):
            # Providers quote part of the key here.
            return f"the server refused the key (HTTP {error.status_code})"
        case ModelHTTPError():
            return f"HTTP {error.status_code}: {_message(error.body)}"
        case ModelConnectionError():
            return f"cannot reach the server: {_root(error)}"
        case _:
            return f"{type(error).__name__}: {error}"


def _message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner}:
            return _message(inner)
        case _:
            return str(body or "no detail")


def _root(error: BaseException) -> BaseException:
    cause = error.__cause__
    return _root(cause) if cause is not None and str(cause) else error
