"""Which rules an edit could newly break, told without loading the matcher, which is slow to import.

The file's words rule most of them out, then those of the code that the edit touches. The few that
are left are searched for in both versions. A rule may be named in vain.
"""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from functools import cached_property

from rulewheel.syntax.comment_runs import with_long_runs_joined
from rulewheel_app.hooks.rules.index import Index
from rulewheel_app.local.private_files import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ast_grep_py import SgNode

    from rulewheel_app.hooks.rules.compile_index import Shape

_SUPPRESSION = "rulewheel:"
# Past these the matcher, which searches for all rules at once and within an allowance, is quicker.
_LONGEST_SEARCHED = 50_000
_LONGEST_LINE = 5000


def suspects(index: Index, path: str, before: str, after: str) -> list[Json]:
    if not index.is_host(path):
        numbers = _suspects(index.checks_for(path), index.language_of(path), before, after)
        return list(map(index.rule, numbers))
    from rulewheel.syntax.embedded_code import parts_of

    earlier, numbers = {part.language: part.text for part in parts_of(path, before)}, []
    for part in parts_of(path, after):
        checks = index.checks_in(path, language := part.language or "", part.extension)
        numbers += _suspects(checks, language, earlier.get(part.language, ""), part.text)
    return list(map(index.rule, sorted(set(numbers))))


def _suspects(
    checks: list[tuple[int, list[Shape]]], language: str, before: str, after: str
) -> list[int]:
    old, new = _Code(before, language), _Code(after, language)
    touched = _Touched(old, new)
    # A comment can bring a violation back, or hide one, without touching it.
    recommented = _SUPPRESSION in before + after and suppressions(before) != suppressions(after)

    is_joined = any(with_long_runs_joined(text, language) != text for text in (before, after))

    def may_be_new(shape: Shape) -> bool:
        config, _, _, kind = shape
        if config is None or recommented or touched.is_unwieldy or is_joined:
            return True
        if kind and before and not any(code.could_hold(shape) for code in touched.by(kind)):
            return False
        rule = json.loads(config)
        if kind and before and not touched.has_match(rule, kind):
            return False
        if len(after) + len(before) > 2 * _LONGEST_SEARCHED:
            return True
        found = new.matches(rule)
        return bool(found) and (found != old.matches(rule) or _SUPPRESSION in after)

    return [
        number
        for number, shapes in checks
        if any(new.could_hold(shape) and may_be_new(shape) for shape in shapes)
    ]


def suppressions(text: str) -> list[tuple[str, str]]:
    """Each line that may hold a suppression, with the line below it."""
    lines = [*map(str.strip, text.split("\n")), ""]
    return [(line, lines[n + 1]) for n, line in enumerate(lines) if _SUPPRESSION in line]


class _Code:
    def __init__(self, text: str, language: str = "") -> None:
        self.text = text
        self._language = language

    def could_hold(self, shape: Shape) -> bool:
        _, words, choices, _ = shape
        return all(map(self.text.__contains__, words)) and all(
            any(map(self._folded.__contains__, texts)) for texts in choices
        )

    def matches(self, rule: Json) -> list[str]:
        return [node.text() for node in _search(self.root, rule)] if self.text else []

    @cached_property
    def _folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def root(self) -> SgNode:
        from rulewheel.syntax.parse import parse

        return parse(self.text, self._language)


class _Touched:
    """The lines from the first change to the last, and the nodes that reach into them."""

    def __init__(self, old: _Code, new: _Code) -> None:
        self._new = new
        before, after = old.text.split("\n"), new.text.split("\n")
        above = _shared(before, after)
        below = _shared(before[above:][::-1], after[above:][::-1])
        if _left_open(before[: len(before) - below]) != _left_open(after[: len(after) - below]):
            below = 0  # what was a comment or a string below may now be code
        # With a line on each side, since what was deleted lies between two.
        self._first, self._last = max(above - 1, 0), len(after) - below
        self._lines = _Code("\n".join(after[self._first : self._last + 1]))
        self.is_unwieldy = (
            len(self._lines.text) > _LONGEST_SEARCHED or max(map(len, after)) > _LONGEST_LINE
        )
        self._by_kind: dict[str, list[_Code]] = {}

    def by(self, kind: str) -> list[_Code]:
        """Code that holds every touched node of this kind."""
        if kind not in self._by_kind:
            around = (_Code(node.text()) for node in self._reaching.get(kind, ()))
            self._by_kind[kind] = [self._lines, *around]
        return self._by_kind[kind]

    def has_match(self, rule: Json, kind: str) -> bool:
        """Searching only around the change is far quicker than searching the file."""
        around = (node for node in self._reaching.get(kind, ()) if self._lies_within(node))
        extents = (node.range() for node in _search(next(around, self._innermost), rule))
        return any(e.start.line <= self._last and self._first <= e.end.line for e in extents)

    @cached_property
    def _innermost(self) -> SgNode:
        node = self._new.root
        while inner := next(filter(self._lies_within, self._children(node)), None):
            node = inner
        return node

    def _lies_within(self, node: SgNode) -> bool:
        extent = node.range()
        return extent.start.line < self._first and self._last < extent.end.line

    @cached_property
    def _reaching(self) -> dict[str, list[SgNode]]:
        """By kind, each before those that it holds."""
        found: dict[str, list[SgNode]] = {}
        waiting = [self._new.root]
        while waiting:
            extent = (node := waiting.pop()).range()
            top, bottom = extent.start.line, extent.end.line
            if top < self._first <= bottom or top <= self._last < bottom:
                found.setdefault(node.kind(), []).append(node)
                waiting += self._children(node)
        return found

    def _children(self, node: SgNode) -> list[SgNode]:
        """Those that reach the first touched line or the last. Asking for a range is slow."""
        children = node.children()
        near = {
            place
            for line in (self._first, self._last)
            for place in range(
                bisect_left(children, line, key=lambda child: child.range().end.line),
                bisect_right(children, line, key=lambda child: child.range().start.line),
            )
        }
        return [children[place] for place in sorted(near)]


def _search(node: SgNode, rule: Json) -> list[SgNode]:
    config: Any = rule
    try:
        return node.find_all(config)
    except RuntimeError:  # it names syntax that this dialect lacks
        return []


def _left_open(lines: list[str]) -> list[int]:
    """Of the marks that can span lines. Only a difference between two versions means anything."""
    count = "\n".join(lines).count
    return [*(count(quote) % 2 for quote in ('"""', "'''", "`")), count("/*") - count("*/")]


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(one), len(other)))
