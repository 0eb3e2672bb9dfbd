"""Lengths of time, as a person types them."""

import re
from datetime import timedelta

_DURATION = re.compile(r"(\d{1,6}) ?(m|mins?|minutes?|h|hours?|d|days?)")
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60}


def duration_in(text: str, longest: timedelta) -> timedelta | None:
    """Such as 30m, 2h or 1d. None if it is no time, or is too long."""
    found = _DURATION.fullmatch(text.strip().lower())
    span = timedelta(minutes=int(found[1]) * _MINUTES[found[2][0]] if found else 0)
    return span if timedelta() < span <= longest else None
