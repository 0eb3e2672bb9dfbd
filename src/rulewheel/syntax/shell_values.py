"""What a shell makes of a word: without its quotes, and with its expansions filled in."""

from __future__ import annotations

import re

from rulewheel.text.fixed_pattern import fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# It stands before an expansion that only the running shell could fill in.
UNKNOWN = "\0"
_SPECIAL = frozenset("\"'\\$`")
_PIECE = r"""(?s)[^"'\\$`]+|\\.|\$\w+|."""
_SINGLE_QUOTED = r"(?s)'([^']*)'?|\$'((?:[^'\\]|\\.)*)'?"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def braced(path: str) -> list[str]:
    """`a.{b,c}` names two files."""
    before, _, rest = path.partition("{")
    choices, closed, after = rest.partition("}")
    is_list = closed and "," in choices
    return [before + choice + after for choice in choices.split(",")] if is_list else [path]


def value_of(word: str, expand: Callable[[str], str] = UNKNOWN.__add__) -> str:
    """`expand` is given each `$NAME`, `${...}`, `$(...)` and backquoted command as written."""
    from rulewheel.syntax.shell import end_of_expansion

    if _SPECIAL.isdisjoint(word):
        return word
    parts, at, quoted = [], 0, False
    while found := fixed(_PIECE).match(word, at):
        piece, end = found[0], found.end()
        if piece == '"':
            quoted = not quoted
        elif not quoted and (single := fixed(_SINGLE_QUOTED).match(word, at)):
            parts.append(unescaped(single[2]) if single[2] else single[1] or "")
            end = single.end()
        elif piece[0] == "\\":
            is_plain = quoted and piece[1:] not in '"\\$`\n'
            parts.append(piece if is_plain else piece[1:].strip("\n"))
        elif piece == "`" or word.startswith(("$(", "${"), at):
            parts.append(expand(word[at : (end := end_of_expansion(word, at))]))
        else:
            parts.append(expand(piece) if piece[0] == "$" and piece[1:] else piece)
        at = end
    return "".join(parts)


def unescaped(text: str) -> str:
    """As `printf` reads it."""
    return re.sub(r"(?s)\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
