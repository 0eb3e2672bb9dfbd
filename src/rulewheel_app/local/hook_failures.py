"""A hook never harms the agent's work: what goes wrong is noted for `doctor`, and no more."""

from __future__ import annotations

import os
import sys
import time

from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import append_lines

ERRORS = "errors.jsonl"
_MOST_BYTES = 64 * 1024
_MOST_CHARS = 400


class OutOfTime(BaseException):
    """It ends every step that is under way, and not the innermost alone."""


class FailingOpen:
    """Ends its block at an error, and notes it. It can be entered again, and within itself."""

    def __init__(self, agent: str, place: Place | None = None) -> None:
        self.agent = agent
        self.event = ""
        self.place = place

    def __enter__(self) -> FailingOpen:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, OutOfTime):
            return False
        if error is not None:
            self.note(f"{type(error).__name__}: {error}")
        return True

    def note(self, cause: str) -> None:
        from rulewheel.text.redaction import redact

        cause = redact(cause)[:_MOST_CHARS]
        entry = {"time": time.time(), "agent": self.agent, "event": self.event, "cause": cause}
        try:
            place = self.place or Place.around(os.getcwd())
            append_lines(place.file(ERRORS), [entry], _MOST_BYTES)
        except OSError:  # the home itself is what failed
            print(f"rulewheel-hook: {cause!a}", file=sys.stderr, flush=True)
