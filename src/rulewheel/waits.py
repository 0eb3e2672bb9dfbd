"""The time that this process has spent on calls that were slow to be answered."""

import logging
from threading import Lock
from time import monotonic
from typing import Literal, get_args

Awaited = Literal["database", "lock", "kafka", "search", "graph"]
_SECONDS_BETWEEN_LINES = 10

_seconds: dict[Awaited, float] = dict.fromkeys(get_args(Awaited), 0.0)
_said: dict[Awaited, float] = {}
_lock = Lock()
_log = logging.getLogger(__name__)


def note_wait(on: Awaited, seconds: float, what: str) -> None:
    """While the call still waits, so that one which never ends shows too."""
    with _lock:
        _seconds[on] += seconds
        if is_news := monotonic() - _said.get(on, float("-inf")) > _SECONDS_BETWEEN_LINES:
            _said[on] = monotonic()
    if is_news:
        _log.warning("Waiting for %s.", what)


def waited_seconds() -> dict[Awaited, float]:
    return dict(_seconds)
