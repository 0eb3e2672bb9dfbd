"""Deadlines for a client whose own time-outs add up, or are missing.

The system of a frozen server still accepts connections and acknowledges what it is sent, so only
the caller's own clock can tell.
"""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from rulewheel.waits import Awaited, note_wait

T = TypeVar("T")
_SLOW_SECONDS, _CROWD = 2.0, 8


class NoAnswerError(TimeoutError):
    """The call may still take effect."""


def in_background(action: Callable[[], T]) -> Future[T]:
    """In a thread that does not keep the process alive, as a pool's would."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(action())
        except BaseException as error:  # noqa: BLE001 - it is raised to whoever asks
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


class Calls:
    """To one server. Only a few callers wait on a silent one, or it would take all our threads."""

    def __init__(self, kind: Awaited, name: str) -> None:
        self._kind = kind
        self._name = name
        self._waiting: list[Future[Any]] = []
        self._answered = 0.0

    def make(self, action: Callable[[], T], seconds: float) -> T:
        if len(self._waiting) >= _CROWD and monotonic() - self._answered > _SLOW_SECONDS:
            raise NoAnswerError("earlier calls still have no answer")
        return self.answer_of(in_background(action), seconds)

    def answer_of(
        self, call: Future[T], seconds: float, check: Callable[[], object] = lambda: None
    ) -> T:
        """While it is slow, `check` is called now and then. It raises to give up early."""
        began = noted = monotonic()
        if not self._waiting:
            self._answered = began
        self._waiting.append(call)
        try:
            while not wait([call], min(_SLOW_SECONDS, began + seconds - monotonic())).done:
                note_wait(self._kind, monotonic() - noted, self._name)
                noted = monotonic()
                is_extra = call not in self._waiting[:_CROWD]
                if noted - began >= seconds or (
                    is_extra and noted - self._answered > _SLOW_SECONDS
                ):
                    raise NoAnswerError(f"no answer within {noted - began:.0f} s")
                check()
        finally:
            self._waiting.remove(call)
        self._answered = monotonic()
        return call.result()
