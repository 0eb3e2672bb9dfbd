"""Before and after, with the words that changed marked."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_WORD = re.compile(r"\w+|[^\w\n]|\n")
_INDENT = re.compile(r"^[ \t]*(?=\S)", re.MULTILINE)
# Matching takes the square of the length.
_MOST_WORDS = 1500


class DiffPiece(NamedTuple):
    text: str
    changed: bool


class DiffLine(NamedTuple):
    side: Literal["before", "after"]
    pieces: list[DiffPiece]


def diff_lines(before: str, after: str) -> list[DiffLine]:
    # Only the margin that both have goes, or a change of indentation would show as none.
    margin = min(_INDENT.findall(f"{before}\n{after}"), key=len, default="")
    old, new = (_WORD.findall(re.sub(f"(?m)^{margin}", "", text)) for text in (before, after))
    kept: tuple[set[int], set[int]] = set(), set()
    if len(old) + len(new) <= _MOST_WORDS:
        for start, other, size in SequenceMatcher(
            None, old, new, autojunk=False
        ).get_matching_blocks():
            kept[0].update(range(start, start + size))
            kept[1].update(range(other, other + size))
    return _lines("before", old, kept[0]) + _lines("after", new, kept[1])


def _lines(side: Literal["before", "after"], words: list[str], kept: set[int]) -> list[DiffLine]:
    lines = [DiffLine(side, [])] if words else []
    for index, word in enumerate(words):
        # Where all has changed, marking it would add nothing.
        pieces, changed = lines[-1].pieces, bool(kept) and index not in kept
        if word == "\n":
            lines += [DiffLine(side, [])] * (index < len(words) - 1)
        elif pieces and pieces[-1].changed == changed:
            pieces[-1] = DiffPiece(pieces[-1].text + word, changed)
        else:
            pieces.append(DiffPiece(word, changed))
    return lines
