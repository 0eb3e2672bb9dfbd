"""Which of a file's lines are the agent's. Lines are stripped, and count once for each writing."""

from __future__ import annotations

import re


def written_by(text: str, safe: str, old: str, new: str) -> list[str]:
    """The lines that a write of `new` for `old` brought in, in their redacted form."""
    kept = set(map(str.strip, old.split("\n")))
    fresh: dict[str, int] = {}
    for line in map(str.strip, new.split("\n")):
        if line not in kept:
            fresh[line] = fresh.get(line, 0) + 1
    # A replacement may start and end in the middle of a line.
    start = text.find(new) if new else -1
    first = text.count("\n", 0, start)
    replaced = range(first, first + new.count("\n") + 1) if start >= 0 else ()
    pieces, lines = new.split("\n"), []
    for number, pair in enumerate(zip(text.split("\n"), safe.split("\n"), strict=True)):
        piece = (pieces[number - first] if number in replaced else pair[0]).strip()
        if piece and fresh.get(piece) and (number in replaced or start < 0):
            fresh[piece] -= 1
            lines.append(pair[1].strip())
    return lines


def brought_in(before: str, after: str) -> list[str]:
    had = set(map(str.strip, before.split("\n")))
    return [line for line in map(str.strip, after.split("\n")) if line not in had]


def reformatted(before: str, after: str, authored: dict[str, int]) -> list[str]:
    """The new lines that only lay the agent's words out anew, and so are still the agent's."""
    words = _words("\n".join(line for line in brought_in(after, before) if line in authored))
    return [line for line in brought_in(before, after) if (own := _words(line)) and own in words]


def _words(text: str) -> str:
    words = re.findall(r"\w+", text)
    return f" {' '.join(words)} " if words else ""
