"""Evidence is enough corrections within any one span of event time. No window ever closes."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from rulewheel.domain.clusters import Member


def occasions(members: Iterable[Member]) -> list[Member]:
    """One member for each occasion, the earliest first."""
    first: dict[str, Member] = {}
    for member in sorted(members, key=lambda m: (m.occurred_at, m.correction_id)):
        first.setdefault(member.occasion, member)
    return list(first.values())


def ripe_since(members: Sequence[Member], needed: int, window_days: int) -> datetime | None:
    """When the members first held `needed` occasions within the window, if they ever did."""
    ordered = occasions(members)
    for start in range(len(ordered) - needed + 1):
        span = ordered[start : start + needed]
        days = max(window_days, *(member.window_days or 0 for member in span))
        if span[-1].occurred_at - span[0].occurred_at <= timedelta(days=days):
            return span[-1].occurred_at
    return None
