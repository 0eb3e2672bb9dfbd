"""Asking a server that may never answer, for a caller who cannot wait."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Lock
from time import monotonic
from typing import Generic, TypeVar

from rulewheel.deadlines import in_background
from rulewheel.errors import OutageError

T = TypeVar("T")
_PATIENCE_SECONDS = 2.5
_SLOW_SECONDS, _REST_FACTOR, _STALE_SECONDS = 1, 10, 120


class Probe(Generic[T]):
    """One reading runs at a time, in a thread, and callers share it.

    A `costly` one may answer with its last result, while the next is read. After a slow reading
    it also rests, so that scrapes take a tenth of one connection's time at most.
    """

    def __init__(self, read: Callable[[], T], costly: bool = False) -> None:
        self._read = read
        self._costly = costly
        self._lock = Lock()
        self._reading: Future[T] | None = None
        self._deadline = self._rests_until = 0.0
        self._last: tuple[T, float] | None = None

    def ask(self) -> Callable[[], T]:
        """Starts it, so that several can run at once. The answer may raise OutageError."""
        with self._lock:
            if not self._reading or (self._reading.done() and monotonic() >= self._rests_until):
                self._deadline = monotonic() + _PATIENCE_SECONDS
                self._reading = in_background(self._run)
            reading, deadline = self._reading, self._deadline

        def answer() -> T:
            if wait([reading], max(0, deadline - monotonic())).done:
                return reading.result()
            if (last := self._last) and monotonic() - last[1] < _STALE_SECONDS:
                return last[0]
            raise OutageError(f"no answer within {_PATIENCE_SECONDS} s")

        return answer

    def _run(self) -> T:
        started = monotonic()
        try:
            result = self._read()
        except Exception:
            self._last = None
            raise
        if self._costly:
            now = monotonic()
            self._last = result, now
            if now - started > _SLOW_SECONDS:
                self._rests_until = now + min(_REST_FACTOR * (now - started), _STALE_SECONDS / 2)
        return result
