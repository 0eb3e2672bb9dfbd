"""The code around a hit: enough to parse, and to find the place again."""

from itertools import chain, takewhile
from typing import NamedTuple

from rulewheel.checks.hit import Hit
from rulewheel.limits import MAX_SNIPPET_CHARS
from rulewheel.syntax.source import Source, span

_LINES_AROUND = 2


class Snippet(NamedTuple):
    """Whole lines. `line` is the one on which the hit starts."""

    text: str
    line: int


def snippet_of(hit: Hit, source: Source) -> Snippet | None:
    """The widest enclosing statement that is short enough. None if even its own lines are not."""
    first, last = source.position(hit.start)[0], source.position(hit.end)[0]
    if source.offset(last + 1, 1) - source.offset(first, 1) > MAX_SNIPPET_CHARS:
        return None
    final = source.position(len(source.text))[0]
    extents = [(max(1, first - _LINES_AROUND), min(final, last + _LINES_AROUND)), (first, last)]
    spans = map(span, () if hit.node is None else (hit.node, *hit.node.ancestors()))
    short = list(takewhile(lambda each: each[1] - each[0] <= MAX_SNIPPET_CHARS, spans))
    enclosing = ((source.position(start)[0], source.position(end)[0]) for start, end in short[::-1])
    for top, bottom in chain(enclosing, extents):
        start, end = source.offset(top, 1), source.offset(bottom + 1, 1)
        if end - start <= MAX_SNIPPET_CHARS:
            lines = source.text[start : end - 1].split("\n")
            margin = lines[0][: len(lines[0]) - len(lines[0].lstrip(" \t"))]
            text = "\n".join([line.removeprefix(margin).removesuffix("\r") for line in lines])
            return Snippet(text.rstrip("\n"), first - top + 1)
    return None
