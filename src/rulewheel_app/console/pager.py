"""One page of a list."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Query

T = TypeVar("T")
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


@dataclass(frozen=True)
class Pager:
    """A page past the end is the last, since a list shrinks as it is worked through."""

    asked: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def number(self) -> int:
        return min(self.asked, self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


def fetched(
    fetch: Callable[[int, int], tuple[Sequence[T], int]], number: int, size: int
) -> tuple[Sequence[T], Pager]:
    """`fetch` takes a limit and an offset, and also says how many there are."""
    items, total = fetch(size, (number - 1) * size)
    pager = Pager(number, size, total)
    return (items if pager.number == number else fetch(size, pager.offset)[0]), pager


def sliced(items: Sequence[T], number: int, size: int) -> tuple[Sequence[T], Pager]:
    pager = Pager(number, size, len(items))
    return items[pager.offset : pager.offset + size], pager
