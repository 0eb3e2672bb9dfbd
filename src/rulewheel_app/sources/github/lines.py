"""Following a file's lines from version to version: whose each is, and what was said of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rulewheel.text.sequences import differences
from rulewheel_app.sources.history.hunks import Hunk
from rulewheel_app.sources.history.selection import same_but_layout


@dataclass(frozen=True)
class TracedLine:
    """`comments` are the keys of those still open on it."""

    text: str
    by_agent: bool = False
    comments: frozenset[str] = frozenset()


def texts(lines: Sequence[TracedLine]) -> list[str]:
    return [line.text for line in lines]


def hunks_between(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    gaps = differences(old, new)
    return sorted(Hunk(a, c, tuple(old[a:b]), tuple(new[c:d])) for a, b, c, d in gaps)


def followed(
    lines: Sequence[TracedLine], hunks: Sequence[Hunk], by_agent: bool | None
) -> list[TracedLine]:
    """After the hunks. With None, as for a formatter, new lines take after those they replace."""
    result = list(lines)
    for hunk in reversed(hunks):
        old = lines[hunk.start : hunk.end]
        inherits = by_agent is None or same_but_layout(hunk.removed, hunk.added)
        owner = any(line.by_agent for line in old) if inherits else bool(by_agent)
        comments = frozenset(key for line in old for key in line.comments)
        result[hunk.start : hunk.end] = [TracedLine(text, owner, comments) for text in hunk.added]
    return result


def rebased(
    lines: Sequence[TracedLine],
    old_base: Sequence[str],
    new_base: Sequence[str],
    later: Sequence[str],
) -> list[TracedLine]:
    """With the base branch's changes. A conflict is resolved as the `later` version has it."""
    own, result = hunks_between(old_base, texts(lines)), list(lines)
    disputed = [False] * len(lines)
    left_out: set[str] = set()
    for theirs in reversed(hunks_between(old_base, new_base)):
        if clashes := [ours for ours in own if _clash(ours, theirs)]:
            left_out.update(line for line in theirs.added if re.search(r"\w", line))
            first, last = clashes[0], clashes[-1]
            start = first.new_start - max(0, first.start - theirs.start)
            end = last.new_start + len(last.added) + max(0, theirs.end - last.end)
            if theirs.removed:
                disputed[start:end] = [True] * len(disputed[start:end])
        else:
            shift = sum(len(h.added) - len(h.removed) for h in own if h.end <= theirs.start)
            place = slice(theirs.start + shift, theirs.end + shift)
            result[place], disputed[place] = (
                map(TracedLine, theirs.added),
                [False] * len(theirs.added),
            )
    if not (left_out or any(disputed)):
        return result
    resolutions = [
        hunk
        for hunk in hunks_between(texts(result), later)
        if any(disputed[hunk.start : hunk.end]) or left_out.intersection(hunk.added)
    ]
    return followed(result, resolutions, None)


def _clash(ours: Hunk, theirs: Hunk) -> bool:
    both_insert_here = ours.start == ours.end == theirs.start == theirs.end
    return both_insert_here or (ours.start < theirs.end and theirs.start < ours.end)
