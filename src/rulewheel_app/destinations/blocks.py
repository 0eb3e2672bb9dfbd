"""Putting the managed block into a file, and taking it out, with nothing else changed."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from rulewheel.checks.managed_block import BEGIN, END, PROSE_SUFFIXES, STAMP_START, block_markers
from rulewheel.errors import BadInputError
from rulewheel_app.destinations.layout_free import markdown_lines, plain_lines, yaml_lines
from rulewheel_app.repo.checkout import RULES_FOLDER

T = TypeVar("T")
_STAMP = "<!-- Written by `rulewheel sync` since position {}. It overwrites any change here. -->"
_ANY_STAMP = re.compile(f"{re.escape(STAMP_START)}[^\r\n]*")
# Of a budget: the markers, the stamp and the note of what was left out.
_FRAME_BYTES = 250


def with_block(path: str, text: str, body: str | None, position: int) -> str:
    """No body takes the block out. The stamp stays, or any two branches would conflict there."""
    span = block_span(path, text)
    stamp = _ANY_STAMP.search(text, *span) if span else None
    block = f"{BEGIN}\n{stamp[0] if stamp else _STAMP.format(position)}\n\n{body}\n\n{END}"
    if span is None:
        if body is None:
            return text
        if not text:
            return f"{block}\n"
        return f"{text}\n{block}\n" if text.endswith("\n") else f"{text}\n\n{block}"
    before, old, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    if body is not None:
        return text if old.replace("\r\n", "\n") == block else before + block + after
    if not after:
        return before.removesuffix("\n\n")
    apart = before.removesuffix("\n") if before.endswith(("\n\n", "\n\r\n")) else before
    return apart.removesuffix("\r") + after.removeprefix("\r").removeprefix("\n")


def block_lines(path: str, text: str) -> list[str]:
    """What a sync answers for in a file, however a formatter spelled or a merge ordered it."""
    if path.lower().endswith(PROSE_SUFFIXES):
        span = block_span(path, text)
        lines = markdown_lines(text[span[0] + len(BEGIN) : span[1] - len(END)] if span else "")
    else:
        lines = yaml_lines(text) if path.endswith(".yml") else plain_lines(text)
    return sorted(line for line in lines if line and not line.startswith(STAMP_START))


def fitting(items: Sequence[T], size: Callable[[T], int], budget: int) -> list[T]:
    """The first that fit. One that is too long leaves its room to those after it."""
    kept, room = [], budget - _FRAME_BYTES
    for item in items:
        if (needed := size(item)) <= room:
            kept.append(item)
            room -= needed
    return kept


def capped(head: str, entries: Sequence[str], gap: str, budget: int) -> str:
    """A body whose block stays within `budget` bytes, with either kind of line end."""
    kept = fitting(entries, lambda entry: size_of(entry + gap), budget - size_of(head))
    left = len(entries) - len(kept)
    more = f"{left} more {'is' if left == 1 else 'are'} in `{RULES_FOLDER}/`." if left else ""
    return "\n\n".join(filter(None, (head, gap.join(kept), more)))


def size_of(text: str) -> int:
    return len(text.encode()) + text.count("\n")


def block_span(path: str, text: str) -> tuple[int, int] | None:
    markers = block_markers(text)
    if not markers:
        return None
    if [marker[2] for marker in markers] != ["begin", "end"]:
        lines = ", ".join(str(text.count("\n", 0, marker.start()) + 1) for marker in markers)
        raise BadInputError(
            f"{path} must have one {BEGIN} and then one {END}, or neither: see line {lines}"
        )
    return markers[0].start(1), markers[1].end(1)
