"""Whether the person's own settings deny a command, or ask about it.

A rewrite would take the command out of their reach, or put another one in it.
"""

from __future__ import annotations

import json
import re
from functools import lru_cache
from itertools import accumulate, pairwise

from rulewheel.errors import BadInputError
from rulewheel_app.local.private_files import Json, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Literal, Protocol

    # `only` is an entry in a list of all that may run.
    Limit = Literal["deny", "ask", "only"]
    Restriction = tuple[Limit, str]

    class Restricted(Protocol):
        def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]: ...


UNREADABLE = OSError, ValueError, TypeError, AttributeError, SyntaxError, re.error, BadInputError
WORD_END = r"(?!(?<=\w)\w)"


class Permissions:
    """One agent's. `folders` are those that may hold the project's settings."""

    def __init__(self, agent: Restricted, folders: list[str], mode: str = "") -> None:
        self._patterns: dict[str, list[re.Pattern[str]]] = {"deny": [], "ask": [], "only": []}
        self.unreadable = False
        try:
            for kind, pattern in agent.restrictions(folders, mode):
                self._patterns[kind].append(re.compile(pattern))
        except UNREADABLE:
            self.unreadable = True

    def denies(self, script: str, beside: str) -> bool:
        """`beside` is its other form. What the two share need not be on a list of the allowed."""
        if self._matches("deny", script):
            return True
        differing = _commands(script) - _commands(beside) if self._patterns["only"] else ()
        return not all(self._matches("only", command) for command in differing)

    def asks(self, script: str) -> bool:
        return self._matches("ask", script)

    def _matches(self, kind: str, script: str) -> bool:
        if not (patterns := self._patterns[kind]):
            return False
        plain, starts = _with_starts(script)
        return any(pattern.match(plain, start) for pattern in patterns for start in starts)


@lru_cache(maxsize=8)
def _with_starts(script: str) -> tuple[str, list[int]]:
    """Unquoted, and where its commands start: agents look in lists, and behind wrappers."""
    from rulewheel.actions.wrappers import heads_of
    from rulewheel.syntax.shell import parse_script

    cuts = {0, len(script)}
    for words in parse_script(script).commands:
        cuts.update(words[head.place].start for head in heads_of([word.text for word in words]))
    pieces = [_plain(script[start:end]) for start, end in pairwise(sorted(cuts))]
    return " ".join(pieces), [0, *accumulate(len(piece) + 1 for piece in pieces[:-1])]


def _plain(text: str) -> str:
    return " ".join(text.replace('"', "").replace("'", "").split())


def _commands(script: str) -> set[str]:
    from rulewheel.syntax.shell import parse_script

    return {" ".join(word.text for word in words) for words in parse_script(script).commands}


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def restrictions_in(
    kind: Limit, entries: Iterable[str], shells: Sequence[str]
) -> Iterator[Restriction]:
    """Entries read `Tool(glob)`."""
    for entry in entries:
        tool, _, glob = entry.strip().removesuffix(")").partition("(")
        if tool in (*shells, "*"):
            yield kind, pattern_of(glob)


def pattern_of(glob: str) -> str:
    """`rm *` is about `rm` alone, and `rm*` about `rmdir` too."""
    pieces = f"{_plain(glob.replace(':*', ' *'))} ".split("*")
    return ".*".join(re.escape(p.strip()) + WORD_END * p.endswith(" ") for p in pieces)


def settings_in(file: str) -> Json:
    data = read_bytes(file)
    text = data.decode(json.detect_encoding(data), "replace")
    if not text.strip():
        return {}
    try:
        return dict(json.loads(text))
    except ValueError:
        from rulewheel.text.jsonc import parse

        root = parse(text)
        return root.value if root and isinstance(root.value, dict) else {}
