"""What one check found. Scripts rely on these fields: add, never rename."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, Self

from rulewheel.text.redaction import redact
from rulewheel_app.terminal import counted

Status = Literal["ok", "warning", "problem"]
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


@dataclass(frozen=True)
class Diagnosis:
    """A problem means that corrections or rules are being lost on the way."""

    check: str
    status: Status
    detail: str
    cure: str | None = None

    @classmethod
    def failure(cls, check: str, error: Exception | str, cure: str | None = None) -> Self:
        return cls(check, "problem", redact(str(error)).rstrip("."), cure)


def seconds_since(moment: datetime) -> float:
    return (datetime.now(UTC) - moment).total_seconds()


def ago(moment: datetime) -> str:
    seconds = int(seconds_since(moment))
    spans = (f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS if seconds >= size)
    return next(spans, "just now")
