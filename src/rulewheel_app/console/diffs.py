"""Before and after, with the words that changed marked. A line that both have shows once."""

import re
from typing import Literal, NamedTuple

from rulewheel.text.sequences import BoundedMatcher

_WORD = re.compile(r"\w+|[^\w\n]|\n")
_LINE = re.compile(r"^(?!\Z).*", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]*(?=\S)", re.MULTILINE)
# Matching takes the square of the length.
_MOST_WORDS, _MOST_LINES = 1500, 400


class DiffPiece(NamedTuple):
    text: str
    changed: bool


class DiffLine(NamedTuple):
    side: Literal["before", "after", "both"]
    pieces: list[DiffPiece]


def diff_lines(before: str, after: str) -> list[DiffLine]:
    # Only the margin that both have goes, or a change of indentation would show as none.
    margin = min(_INDENT.findall(f"{before}\n{after}"), key=len, default="")
    old, new = (_LINE.findall(re.sub(f"(?m)^{margin}", "", text)) for text in (before, after))
    if len(old) + len(new) > _MOST_LINES:
        return _changed(old, new)
    lines = []
    for what, a, b, c, d in BoundedMatcher(old, new).get_opcodes():
        if what == "equal":
            lines += [DiffLine("both", [DiffPiece(line, False)]) for line in old[a:b]]
        else:
            lines += _changed(old[a:b], new[c:d])
    return lines


def _changed(before: list[str], after: list[str]) -> list[DiffLine]:
    old, new = (_WORD.findall("".join(f"{line}\n" for line in side)) for side in (before, after))
    kept: tuple[set[int], set[int]] = set(), set()
    if len(old) + len(new) <= _MOST_WORDS:
        for start, other, size in BoundedMatcher(old, new).get_matching_blocks():
            kept[0].update(range(start, start + size))
            kept[1].update(range(other, other + size))
    return _lines("before", old, kept[0]) + _lines("after", new, kept[1])


def _lines(side: Literal["before", "after"], words: list[str], kept: set[int]) -> list[DiffLine]:
    lines = [DiffLine(side, [])] if words else []
    is_alike = any(words[index] != "\n" for index in kept)
    for index, word in enumerate(words):
        # Where all has changed, marking it would add nothing.
        pieces, changed = lines[-1].pieces, is_alike and index not in kept
        if word == "\n":
            lines += [DiffLine(side, [])] * (index < len(words) - 1)
        elif pieces and pieces[-1].changed == changed:
            pieces[-1] = DiffPiece(pieces[-1].text + word, changed)
        else:
            pieces.append(DiffPiece(word, changed))
    return lines
