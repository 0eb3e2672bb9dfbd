"""Where the bars of a rule's chart go."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

_LEFT, _WIDTH, _BOTTOM, _HEIGHT = 28, 440, 150, 120
_WEEK = timedelta(weeks=1)
_FEWEST_WEEKS, _MOST_BARS = 4, 40


@dataclass(frozen=True)
class ChartBar:
    x: float
    y: float
    width: float
    height: float
    count: int
    since: datetime
    after: bool


@dataclass(frozen=True)
class Chart:
    """Each bar stands for `weeks`, counted from the approval, so that none straddles it."""

    bars: list[ChartBar]
    weeks: int
    most: int
    approval_x: float
    start: datetime
    end: datetime


def chart_of(times: Sequence[datetime], approved: datetime, now: datetime) -> Chart:
    before = max(_FEWEST_WEEKS, (approved - min([approved, *times])) // _WEEK + 1)
    after = max(_FEWEST_WEEKS, math.ceil((now - approved) / _WEEK))
    weeks = math.ceil((before + after) / _MOST_BARS)
    numbers, span = range(-math.ceil(before / weeks), math.ceil(after / weeks)), weeks * _WEEK
    counts = Counter(math.ceil((time - approved) / span) - 1 for time in times)
    most, step = max([1, *counts.values()]), _WIDTH / len(numbers)
    bars = [
        ChartBar(
            x=round(_LEFT + (place + 0.15) * step, 1),
            y=round(_BOTTOM - height, 1),
            width=round(0.7 * step, 1),
            height=round(height, 1),
            count=counts[number],
            since=approved + number * span,
            after=number >= 0,
        )
        for place, number in enumerate(numbers)
        for height in [_HEIGHT * counts[number] / most]
        if counts[number]
    ]
    start, end = (approved + number * span for number in (numbers.start, numbers.stop))
    return Chart(bars, weeks, most, round(_LEFT - numbers.start * step, 1), start, end)
