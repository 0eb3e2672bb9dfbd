"""Whether a rule's mistake became rarer: its corrections before and after approval, by activity."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import Literal, Protocol

from pydantic import Field

from rulewheel.domain.channels import OF_THE_HOOKS
from rulewheel.domain.values import Value
from rulewheel.measures.standing import Standing

_DAYS_BEFORE = 90
_LEAST_ACTIVITY = 10
# With fewer expected, not even a count of zero would be evidence.
_LEAST_EXPECTED = 3
_TAIL = 0.025


class Trend(StrEnum):
    FELL = "fell"
    ROSE = "rose"
    NO_CLEAR_CHANGE = "no_clear_change"
    TOO_LITTLE_DATA = "too_little_data"


class Period(Value):
    corrections: int
    activity: int


class Effect(Value):
    """`ratio` is the rate after over the rate before, and `interval` its 95% interval."""

    trend: Trend
    unit: Literal["tasks", "other corrections"]
    before: Period
    after: Period
    ratio: float | None = None
    interval: tuple[float, float] | None = None
    sources: tuple[str, ...] = Field((), description="Those that were compared.")
    reason: str | None = Field(None, description="Why nothing could be compared.")

    def counts_in_words(self) -> str:
        before, after = self.before, self.after
        times = "once" if before.corrections == 1 else f"{before.corrections:,} times"
        counts = f"{times} before approval, {after.corrections:,} after"
        if before.activity or after.activity:
            counts += f" ({self.unit}: {before.activity:,} before, {after.activity:,} after)"
        return counts

    def in_words(self) -> str:
        if self.trend is Trend.TOO_LITTLE_DATA or self.ratio is None or self.interval is None:
            return f"too little data: {self.reason}" if self.reason else "too little data"
        low, high = self.interval
        return f"{self.trend.replace('_', ' ')}: {self.ratio:.2f}x (95%: {low:.2f} to {high:.2f})"


class Moments(Protocol):
    def split(self, start: datetime, middle: datetime, end: datetime) -> tuple[int, int]:
        """How many lie from the start to the middle, and how many after that. None past the end."""


@dataclass(frozen=True)
class Times:
    """Moments that are at hand, in order."""

    times: Sequence[datetime]

    def split(self, start: datetime, middle: datetime, end: datetime) -> tuple[int, int]:
        cut = bisect_right(self.times, min(middle, end))
        return max(0, cut - bisect_left(self.times, start)), bisect_right(self.times, end) - cut


@dataclass(frozen=True)
class Channel:
    """When its corrections were made: once for each occasion."""

    corrections: Moments
    first: datetime
    last: datetime


@dataclass(frozen=True)
class Timeline:
    """When the project's tasks finished. `hooked` is from the first that a hook saw to the last."""

    first_task: datetime | None
    tasks: Moments
    hooked: tuple[datetime, datetime] | None
    channels: Mapping[str, Channel]

    def watched(self, name: str) -> tuple[datetime, datetime]:
        """As far as the journal shows."""
        channel = self.channels[name]
        times = [channel.first, channel.last, *(self.hooked or ()) * (name in OF_THE_HOOKS)]
        return min(times), max(times)


def effect_of(standing: Standing, timeline: Timeline, channels: Mapping[str, str]) -> Effect:
    """`channels` has each of the rule's corrections by id. Only like is compared with like.

    Days are no measure of activity: a quiet month would pass for a cure.
    """
    approved = standing.rule.approved_at
    start = approved - timedelta(days=_DAYS_BEFORE)
    end = min(standing.at, standing.rule.retired_at or standing.at)
    seen = [(one.occurred_at, channels[one.correction_id]) for one in standing.corrections]
    spans = {name: timeline.watched(name) for time, name in seen if start <= time <= end}
    compared = {name: last for name, (since, last) in spans.items() if since <= approved < last}
    shown = compared or spans
    own = [time for time, name in seen if name in shown]
    first = next((time for time in own if time >= start), approved)
    # Tasks count only if they were counted when the mistakes began, and while someone watched.
    until = min([end, *compared.values()])
    mistakes, activity = (
        each.split(start, approved, until) for each in (Times(own), timeline.tasks)
    )
    by_tasks = timeline.first_task is not None and timeline.first_task <= first
    every_mistake = Times(own).split(start, approved, end)
    if not (
        by_tasks := by_tasks and min(activity) >= _LEAST_ACTIVITY and mistakes == every_mistake
    ):
        mistakes = every_mistake
        every = [timeline.channels[name].corrections.split(start, approved, end) for name in shown]
        activity = (
            max(0, sum(each[0] for each in every) - mistakes[0]),
            max(0, sum(each[1] for each in every) - mistakes[1]),
        )
    before, after = (
        Period(corrections=m, activity=a) for m, a in zip(mistakes, activity, strict=True)
    )
    effect = Effect(
        trend=Trend.TOO_LITTLE_DATA,
        unit="tasks" if by_tasks else "other corrections",
        before=before,
        after=after,
        sources=tuple(sorted(compared)),
    )
    if standing.last_active is None:
        return effect.model_copy(update={"reason": "the rule was never used"})
    if spans and not compared:
        reason = f"nothing from {' or '.join(sorted(spans))} in one of the periods"
        return effect.model_copy(update={"reason": reason})
    if min(activity) < _LEAST_ACTIVITY or not before.corrections:
        return effect
    scale = before.activity / after.activity
    low, high = (scale * p / (1 - p) for p in _exact_interval(after.corrections, sum(mistakes)))
    enough = before.corrections / scale >= _LEAST_EXPECTED
    unclear = Trend.NO_CLEAR_CHANGE if enough else Trend.TOO_LITTLE_DATA
    measured = {
        "trend": Trend.FELL if high < 1 else Trend.ROSE if low > 1 else unclear,
        "ratio": round(scale * after.corrections / before.corrections, 3),
        "interval": (round(low, 3), round(high, 3)),
    }
    return effect.model_copy(update=measured)


@lru_cache(maxsize=4096)
def _exact_interval(successes: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's, for fewer successes than trials."""
    low = _root(lambda p: _at_most(successes - 1, trials, p) - (1 - _TAIL)) if successes else 0
    return low, _root(lambda p: _at_most(successes, trials, p) - _TAIL)


def _at_most(successes: int, trials: int, p: float) -> float:
    whole, hit, miss = math.lgamma(trials + 1), math.log(p), math.log1p(-p)
    return sum(
        math.exp(
            whole - math.lgamma(k + 1) - math.lgamma(trials - k + 1) + k * hit + (trials - k) * miss
        )
        for k in range(successes + 1)
    )


def _root(falling: Callable[[float], float]) -> float:
    low, high = 0.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > 0 else (low, middle)
    return (low + high) / 2
