"""Which hunks of a commit are corrections."""

import re
from collections.abc import Collection, Sequence

from rulewheel_app.sources.history.hunks import Hunk

SMALL_EDIT_LINES = 8
SMALL_INSERTION_LINES = 5
INSERTION_LINES = 15

_TRAILING_COMMA = re.compile(r",(?=[)\]}>]|$)")
_WRAPPING = re.compile(r"^[ \t]*(?:#+|//+|\*)|\\$|[()]", re.MULTILINE)
_VERSION = re.compile(r"(?<![\d.])\d+(?:\.\d+)+(?:[.-]?(?:a|b|rc|dev|post|alpha|beta)\.?\d*)*")
# A number with one dot may as well be a timeout, and four parts make an address.
_NAMES_A_VERSION = re.compile(
    r"(?i:version|release)|\w[=>~]=\d|[v^~]\d+\.\d|(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)"
)


def without_cosmetics(hunks: Sequence[Hunk]) -> list[Hunk]:
    """Leave out the hunks that only reformat, move lines or bump a version."""
    gone, come = ({_bare(h.removed) for h in hunks}, {_bare(h.added) for h in hunks})

    def moves(hunk: Hunk) -> bool:
        removed, added = _bare(hunk.removed), _bare(hunk.added)
        return (not added and removed in come) or (not removed and added in gone)

    edits = [
        hunk
        for hunk in hunks
        if not (same_but_layout(hunk.removed, hunk.added) or moves(hunk) or _bumps_version(hunk))
    ]
    # Wrapping one statement may give a hunk at each of its ends.
    removed = [line for hunk in edits for line in hunk.removed]
    return [] if same_but_layout(removed, [line for h in edits for line in h.added]) else edits


def same_but_layout(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether they differ only in whitespace, quotes, wrapping and trailing commas."""
    if _bare(old) == _bare(new):
        return True
    # Wrapping brings brackets, backslashes and comment markers. Where no line was wrapped,
    # a change to those is an edit, as from `print x` to `print(x)`.
    if len(old) == len(new) or not (old and new):
        return False
    unwrapped = (_WRAPPING.sub("", re.sub(r",(?=\s*\))", "", "".join(s))) for s in (old, new))
    return len({_bare([side]) for side in unwrapped}) == 1


def is_small(hunk: Hunk) -> bool:
    removed, added = _count(hunk.removed), _count(hunk.added)
    return max(removed, added) <= (SMALL_EDIT_LINES if removed else SMALL_INSERTION_LINES)


def edits_agent_lines(hunk: Hunk, before: Sequence[str], agent_lines: Collection[int]) -> bool:
    if not _count(hunk.removed):
        beside = hunk.start - 1 in agent_lines or hunk.end in agent_lines
        return beside and _count(hunk.added) <= INSERTION_LINES  # a longer one is new work
    lines = range(hunk.start, hunk.end)
    # Blame often credits a blank line or a lone bracket to the wrong commit.
    telling = [line for line in lines if re.search(r"\w", before[line])]
    return any(line in agent_lines for line in telling or lines)


def _bumps_version(hunk: Hunk) -> bool:
    old, new = ([_VERSION.sub("0", line) for line in side] for side in (hunk.removed, hunk.added))
    return old == new and all(map(_NAMES_A_VERSION.search, hunk.removed))


def _count(lines: Sequence[str]) -> int:
    return sum(not line.isspace() for line in lines)


def _bare(lines: Sequence[str]) -> str:
    text = "".join("".join(lines).split())
    return _TRAILING_COMMA.sub("", text.replace("'", '"').replace('\\"', '"'))
