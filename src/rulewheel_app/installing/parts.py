"""What `init` puts in a file, as pure edits of its text."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Protocol

# What a file had before, where removing could not tell: by place, the space within it if empty.
Outline = Mapping[str, str]
MARKER = "Written by `rulewheel init`. Delete this line to keep your own changes."
_MARKS = (f"# {MARKER}", f"<!-- {MARKER} -->")


class Part(Protocol):
    """Each method raises BadInputError, with a clause about the file, for text it cannot edit."""

    @property
    def what(self) -> str: ...

    def added(self, text: str) -> str:
        """The same text, if it is there already."""

    def removed(self, text: str, before: Outline) -> str: ...

    def outline(self, text: str) -> Outline: ...


@dataclass(frozen=True)
class OwnFile:
    """A whole file, which is ours while it has the marker and no line but `own_lines`.

    With the `core` it is current, since two agents may share one file through a link.
    """

    what: str
    content: str
    core: str
    own_lines: Collection[str]

    def added(self, text: str) -> str:
        is_current = _words(self.core) in _words(text)
        return self.content if not text or (self._is_ours(text) and not is_current) else text

    def removed(self, text: str, before: Outline) -> str:
        """One that the person has added to stays whole, and loses only the marker."""
        kept = (line for line in text.splitlines(keepends=True) if line.strip() not in _MARKS)
        return "" if self._is_ours(text) else "".join(kept)

    def _is_ours(self, text: str) -> bool:
        is_reflowed = _words(text) == _words(self.content)
        is_known = all(line.strip() in self.own_lines for line in text.splitlines())
        return MARKER in text and (is_known or is_reflowed)

    def outline(self, text: str) -> Outline:
        return {}


def _words(text: str) -> str:
    """What no formatter changes."""
    return " ".join(re.findall(r"\w+", text))


def starts_our_server(entry: object) -> bool:
    """An entry of the same name that does anything else is the user's own."""
    if not isinstance(entry, dict) or not isinstance(arguments := entry.get("args"), list):
        return False
    return entry.get("command") == "rulewheel" and arguments[:1] == ["mcp"]
