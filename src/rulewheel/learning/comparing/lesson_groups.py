"""Sorting many rules into lessons, at a bounded cost for each."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from heapq import nlargest

import numpy as np

from rulewheel.domain.vectors import unpack
from rulewheel.learning.comparing.lesson_likeness import ALIKE, Teaching, likeness

# Each rule is compared with the earlier ones that share most keys with it, and with those whose
# vectors are nearest among the latest.
_BY_KEYS, _UNDER_A_KEY = 4, 50
_BY_MEANING, _LATEST, _AT_ONCE = 4, 5000, 500
# Two can be alike through a third. Anything further from a lesson's first rule would be a chain.
_NEAR_THE_FIRST = 0.6


def lessons_among(teachings: Sequence[Teaching]) -> list[list[int]]:
    """Each lesson's positions, in order. A rule that is added last moves no other."""
    near, first_of = _nearest_in_meaning(teachings), list[int]()
    under: dict[Hashable, deque[int]] = defaultdict(lambda: deque(maxlen=_UNDER_A_KEY))
    equal: dict[Hashable, int] = {}
    for position, one in enumerate(teachings):
        shared: dict[int, float] = defaultdict(float)
        for key in one.keys:
            for earlier in under[key]:
                shared[earlier] += 1 / len(under[key])  # a rare word says more
        likely = near[position] | set(nlargest(_BY_KEYS, shared, key=shared.__getitem__))
        likely |= {equal.setdefault(one.flagged or one.content.statement, position)} - {position}
        scored = sorted((-likeness(one, teachings[earlier]), earlier) for earlier in likely)
        firsts = (first_of[earlier] for score, earlier in scored if -score >= ALIKE)
        fitting = (first for first in firsts if likeness(one, teachings[first]) >= _NEAR_THE_FIRST)
        first_of.append(next(fitting, position))
        for key in one.keys:
            under[key].append(position)
    lessons = defaultdict(list)
    for position, first in enumerate(first_of):
        lessons[first].append(position)
    return list(lessons.values())


def _nearest_in_meaning(teachings: Sequence[Teaching]) -> dict[int, set[int]]:
    spaces = defaultdict(list)
    for position, one in enumerate(teachings):
        for model, vector in one.vectors.items():
            spaces[model, len(vector)].append((position, vector))
    near: dict[int, set[int]] = defaultdict(set)
    for members in spaces.values():
        matrix = np.array([unpack(vector) for _, vector in members], dtype=np.float32)
        matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
        for start in range(0, len(members), _AT_ONCE):
            oldest, end = max(0, start - _LATEST), start + _AT_ONCE
            for row, cosines in enumerate(matrix[start:end] @ matrix[oldest:end].T, start):
                best = np.argsort(-cosines[: row - oldest], kind="stable")[:_BY_MEANING]
                near[members[row][0]] |= {members[oldest + column][0] for column in best}
    return near
