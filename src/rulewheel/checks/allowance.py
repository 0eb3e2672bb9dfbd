"""How many of a file's matches are looked at, where an answer must come quickly."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Match = TypeVar("_Match")
# In characters. A short match costs as much as one of that least length.
_IN_ALL = 15_000_000
_LEAST_FOR_A_MATCH = 500


class Allowance:
    """Enough for 30,000 short matches, and for fewer that are long."""

    def __init__(self) -> None:
        self._left = _IN_ALL
        self.ran_out = False

    def first_of(
        self, matches: Iterable[_Match], span: Callable[[_Match], tuple[int, int]]
    ) -> list[_Match]:
        covered = []
        for match in matches:
            if self._left <= 0:
                self.ran_out = True
                break
            start, end = span(match)
            self._left -= max(end - start, _LEAST_FOR_A_MATCH)
            covered.append(match)
        return covered
