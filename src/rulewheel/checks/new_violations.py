"""Which of a file's violations an edit introduced."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

from rulewheel.checks.hit import Hit
from rulewheel.syntax.source import Source


class Violation(NamedTuple):
    """A hit, with its text and surroundings stripped of all whitespace."""

    hit: Hit
    suppressed: bool
    lines: tuple[str, ...]
    text: str
    above: str
    on: str
    below: str


# Surest first. Equal violations are told apart by what surrounds them.
_LIKENESSES: tuple[Callable[[Violation], Hashable], ...] = (
    lambda v: (v.text, v.on, v.above, v.below),
    lambda v: (v.text, v.on, v.above),
    lambda v: (v.text, v.on, v.below),
    lambda v: (v.text, v.on),
    lambda v: v.text,
)


def violations_at(
    hits: Sequence[Hit], source: Source, suppressed: Callable[[int], bool]
) -> list[Violation]:
    if not hits:
        return []
    last = source.position(len(source.text))[0]

    @cache
    def bare_line(number: int) -> str:
        return _bare(source.line(number)) if 1 <= number <= last else ""

    violations = []
    for hit in hits:
        first, final = source.position(hit.start)[0], source.position(hit.end)[0]
        lines = tuple(map(_bare, source.text[hit.start : hit.end].split("\n")))
        around = bare_line(first - 1), bare_line(first), bare_line(final + 1)
        violations.append(Violation(hit, suppressed(first), lines, "".join(lines), *around))
    return violations


def introduced(present: Sequence[Violation], earlier: Sequence[Violation]) -> list[Violation]:
    """Those left once each earlier violation has accounted for at most one present."""
    new, old = list(present), list(earlier)
    for likeness in _LIKENESSES:
        new, old = _unpaired(new, old, likeness, lambda _new, _old: True)
    return _unpaired(new, old, lambda v: v.lines[0], _is_edited_block)[0]


def besides(present: Sequence[Violation], others: Sequence[Violation]) -> list[Violation]:
    """Without those that stand in the very same place among the others."""
    return _unpaired(list(present), list(others), _LIKENESSES[0], lambda _new, _old: True)[0]


def _unpaired(
    new: list[Violation],
    old: list[Violation],
    likeness: Callable[[Violation], Hashable],
    same: Callable[[Violation, Violation], bool],
) -> tuple[list[Violation], list[Violation]]:
    # Removing a suppression comment brings a violation back, so the two states never pair.
    waiting: defaultdict[Hashable, deque[Violation]] = defaultdict(deque)
    for violation in old:
        waiting[violation.suppressed, likeness(violation)].append(violation)
    left = []
    for violation in new:
        alike = waiting[violation.suppressed, likeness(violation)]
        twin = next((index for index, other in enumerate(alike) if same(violation, other)), None)
        if twin is None:
            left.append(violation)
        else:
            del alike[twin]
    return left, [violation for alike in waiting.values() for violation in alike]


def _is_edited_block(new: Violation, old: Violation) -> bool:
    """A check may match a whole function. An edit inside it only keeps that violation."""
    was = set(old.lines)
    return len(was) > 1 and 2 * len(was.intersection(new.lines)) >= len(was)


def _bare(text: str) -> str:
    return "".join(text.split())
