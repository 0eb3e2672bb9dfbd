"""An agent kills a slow hook in silence. So the hook stops first, says why, and answers."""

from __future__ import annotations

import sys

from rulewheel_app.local.hook_failures import FailingOpen, OutOfTime

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # without the enums, which take a millisecond to make

SECONDS = 2.5


class TimeLimit:
    """Of the processor's time, so that a busy machine never sets a rule aside. Zero is no limit."""

    def __init__(self, seconds: float, failing_open: FailingOpen) -> None:
        self._seconds = seconds
        self._failing_open = failing_open

    def __enter__(self) -> None:
        self.restart()

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self.stop()
        if isinstance(error, OutOfTime):
            self._failing_open.note(f"checked only in part: the limit is {self._seconds} seconds")
        return isinstance(error, OutOfTime)

    def restart(self) -> None:
        self._set(self._seconds)

    def stop(self) -> None:
        self._set(0)

    def _set(self, seconds: float) -> None:
        if sys.platform != "win32" and self._seconds:
            signal.signal(signal.SIGPROF, _interrupt)
            signal.setitimer(signal.ITIMER_PROF, seconds)


def _interrupt(*_: object) -> None:
    raise OutOfTime
