"""The smallest changes that turn one syntax tree into another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulewheel.checks.fixes.add_imports import is_importing
from rulewheel.limits import MAX_EDIT_CHARS
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.tree import Node
from rulewheel.text.sequences import Gap, differences

_TOKEN = re.compile(r"\w+|[^\w\s]")
_ALIKE = 0.45
_MOST_PAIRINGS = 2500
# Only a correction's first edits are learned from, and these hold more than enough.
_MOST_CHANGES = 500


@dataclass(frozen=True)
class Change:
    """A run of `old_parent`'s children became a run of `new_parent`'s. One may be empty."""

    old_parent: Node
    new_parent: Node
    gap: Gap

    @property
    def old(self) -> list[Node]:
        return self.old_parent.children[self.gap.old_start : self.gap.old_stop]

    @property
    def new(self) -> list[Node]:
        return self.new_parent.children[self.gap.new_start : self.gap.new_stop]

    @property
    def old_span(self) -> tuple[int, int]:
        """With the space around it, so that the new span can take its place."""
        return _span(self.old_parent, self.gap.old_start, self.gap.old_stop)

    @property
    def new_span(self) -> tuple[int, int]:
        return _span(self.new_parent, self.gap.new_start, self.gap.new_stop)

    @property
    def is_vast(self) -> bool:
        """So much code is a rewrite, which no pattern could hold."""
        return any(end - start > MAX_EDIT_CHARS for start, end in (self.old_span, self.new_span))

    def lifted(self) -> Change:
        """The same change, seen from one level up."""
        old, new = self.old_parent, self.new_parent
        assert old.parent is not None
        assert new.parent is not None
        return Change(
            old.parent, new.parent, Gap(old.index, old.index + 1, new.index, new.index + 1)
        )

    def joined(self, other: Change) -> Change:
        """The smallest change that holds both."""
        one = self
        while one.old_parent is not other.old_parent:
            if one.old_parent.depth >= other.old_parent.depth:
                one = one.lifted()
            else:
                other = other.lifted()
        a, b = one.gap, other.gap
        gap = Gap(min(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3]))
        return Change(one.old_parent, one.new_parent, gap)


def _span(parent: Node, start: int, stop: int) -> tuple[int, int]:
    nodes = parent.children
    left, right = (parent.start, parent.end) if parent.parent else (0, len(parent.source.text))
    end = nodes[stop].start if stop < len(nodes) else right
    return nodes[start - 1].end if start else left, end


@dataclass
class Alignment:
    """`changes` are in source order. `comments` are those near any difference, on each side."""

    changes: list[Change] = field(default_factory=list)
    old_comments: list[Node] = field(default_factory=list)
    new_comments: list[Node] = field(default_factory=list)


def align(old: Node, new: Node) -> Alignment:
    alignment = Alignment()
    _descend(old, new, alignment)
    return alignment


def _descend(old: Node, new: Node, found: Alignment) -> None:
    found.old_comments += old.comments
    found.new_comments += new.comments
    olds, news = old.children, new.children
    for gap in differences([n.text for n in olds], [n.text for n in news]):
        i, j = gap.old_start, gap.new_start
        for x, y in [*_pairs(olds, news, gap), (gap.old_stop, gap.new_stop)]:
            if len(found.changes) >= _MOST_CHANGES:
                return
            found.changes += _leftovers(Change(old, new, Gap(i, x, j, y)))
            i, j = x + 1, y + 1
            if x == gap.old_stop:
                break
            if olds[x].children and news[y].children and not _wraps(olds[x], news[y]):
                _descend(olds[x], news[y], found)
            elif olds[x].key != news[y].key:
                found.changes.append(Change(old, new, Gap(x, i, y, j)))


def _wraps(old: Node, new: Node) -> bool:
    """One holds the other whole, as `int(len(x))` holds `len(x)`."""
    inner, outer = sorted((old, new), key=lambda node: node.end - node.start)
    if is_block(old.kind) or inner.text not in outer.text:
        return False
    return any(n.kind == inner.kind and n.text == inner.text for n in outer.walk())


def _leftovers(change: Change) -> Iterator[Change]:
    """Imports at the head of a run are a change of their own."""
    a, b, c, d = change.gap
    x = a + next((i for i, n in enumerate(change.old) if not is_importing(n.raw)), b - a)
    y = c + next((i for i, n in enumerate(change.new) if not is_importing(n.raw)), d - c)
    for gap in (Gap(a, x, c, y), Gap(x, b, y, d)):
        if gap.old_start < gap.old_stop or gap.new_start < gap.new_stop:
            yield Change(change.old_parent, change.new_parent, gap)


def _pairs(olds: list[Node], news: list[Node], gap: Gap) -> list[tuple[int, int]]:
    """Which nodes of a gap are versions of one another: the likest pairing that keeps order."""
    a, b, c, d = gap
    if b - a == d - c == 1:
        return [(a, c)] if _comparable(olds[a], news[c]) else []
    if (b - a) * (d - c) > _MOST_PAIRINGS:
        in_step = zip(range(a, b), range(c, d), strict=True) if b - a == d - c else ()
        return [(x, y) for x, y in in_step if _comparable(olds[x], news[y])]
    old_bags, new_bags = [_bag(n) for n in olds[a:b]], [_bag(n) for n in news[c:d]]
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())] * (d - c + 1)
    for x in range(a, b):
        row = [best[0]]
        for y in range(c, d):
            choice = max(row[-1], best[y - c + 1], key=lambda option: option[0])
            if _comparable(olds[x], news[y]):
                likeness = _likeness(old_bags[x - a], new_bags[y - c])
                score, pairs = best[y - c]
                if likeness >= _ALIKE and score + likeness > choice[0]:
                    choice = (score + likeness, (*pairs, (x, y)))
            row.append(choice)
        best = row
    return list(best[-1][1])


def _comparable(old: Node, new: Node) -> bool:
    if old.kind == new.kind:
        return True
    # `var x = …` and `const x = …` are different kinds of node with the same parts.
    old_parts, new_parts = ([c.kind for c in n.children if c.named] for n in (old, new))
    same_parts = old_parts == new_parts and bool(old_parts)
    return same_parts and old.is_statement and not is_block(old.kind)


def _bag(node: Node) -> Counter[str]:
    return Counter(_TOKEN.findall(node.text))


def _likeness(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / max(one.total() + other.total(), 1)
