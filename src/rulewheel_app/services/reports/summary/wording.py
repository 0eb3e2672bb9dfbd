"""Counts and lists, in sentences."""

from collections.abc import Sequence

from rulewheel_app.services.reports.summary.lines import Line
from rulewheel_app.terminal import counted

MOST_LISTED = 3


def with_verb(count: int, noun: str, one: str, many: str) -> str:
    """Such as "1 rule has" and "2 rules have"."""
    return f"{counted(count, noun)} {one if count == 1 else many}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def first_few(lines: Sequence[Line], rest: str, most: int = MOST_LISTED) -> list[Line]:
    """`rest` has `{}` for how many are left out. One alone takes no more room than that."""
    if len(lines) <= most + 1:
        return list(lines)
    return [*lines[:most], Line(text=rest.format(f"{len(lines) - most:,}"))]
