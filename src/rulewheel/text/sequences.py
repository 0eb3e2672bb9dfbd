"""Where two sequences differ."""

from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

# difflib is quadratic on repetitive input. Past this many pairs, a range is halved at an
# item that occurs once on each side, or else reported whole.
_MOST_PAIRS = 1_000_000
_MOST_STEPS = 2_000_000


class Gap(NamedTuple):
    """`old[old_start:old_stop]` became `new[new_start:new_stop]`."""

    old_start: int
    old_stop: int
    new_start: int
    new_stop: int


class BoundedMatcher(SequenceMatcher[Hashable]):
    """Each match is a new search, so repeats cost difflib cubic time. What is left is one gap."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new, autojunk=False)
        counts = Counter(new)
        self._steps_up_to = [0, *accumulate(counts[item] + 1 for item in old)]
        self._steps = 0

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if self._steps > _MOST_STEPS:
            return Match(alo, blo, 0)
        self._steps += self._steps_up_to[-1 if ahi is None else ahi] - self._steps_up_to[alo]
        return super().find_longest_match(alo, ahi, blo, bhi)


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Gap]:
    found: list[Gap] = []
    waiting = [Gap(0, len(old), 0, len(new))]
    while waiting:
        a, b, c, d = waiting.pop()
        head, tail = common_ends(old[a:b], new[c:d])
        a, b, c, d = a + head, b - tail, c + head, d - tail
        if (b - a) * (d - c) <= _MOST_PAIRS:
            opcodes = BoundedMatcher(old[a:b], new[c:d]).get_opcodes()
            found += [
                Gap(a + i, a + j, c + k, c + m) for op, i, j, k, m in opcodes if op != "equal"
            ]
        elif anchor := _middle_anchor(old[a:b], new[c:d]):
            i, k = a + anchor[0], c + anchor[1]
            waiting += [Gap(i + 1, b, k + 1, d), Gap(a, i, c, k)]
        else:
            found.append(Gap(a, b, c, d))
    return found


def common_ends(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    """How many items they share at the start, and how many more at the end."""
    head, tail, most = 0, 0, min(len(old), len(new))
    while head < most and old[head] == new[head]:
        head += 1
    while head + tail < most and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, tail


def _middle_anchor(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int] | None:
    in_old, in_new = _lone_items(old), _lone_items(new)
    anchors = [(index, in_new[item]) for item, index in in_old.items() if item in in_new]
    return anchors[len(anchors) // 2] if anchors else None


def _lone_items(items: Sequence[Hashable]) -> dict[Hashable, int]:
    places: dict[Hashable, int] = {}
    for index, item in enumerate(items):
        places[item] = -1 if item in places else index
    return {item: index for item, index in places.items() if index >= 0}
