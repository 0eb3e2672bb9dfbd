"""JSON with comments and trailing commas, read with the place of every value."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

from rulewheel.errors import BadInputError

_TOKEN = re.compile(
    r"""(?P<blank>[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|[\w.+-]+|.""", re.DOTALL
)
_CLOSERS = {"{": "}", "[": "]"}
_DEEPEST = 100


@dataclass
class JsonNode:
    """`lead` is where its key starts, or else the value. `comma` is the one that follows it."""

    start: int
    end: int
    value: object
    lead: int
    key: str | None = None
    comma: int | None = None
    children: list["JsonNode"] = field(default_factory=list)

    def get(self, key: str) -> "JsonNode | None":
        """Of two equal keys the last counts, as it does for the agents."""
        return next((child for child in reversed(self.children) if child.key == key), None)


def parse(text: str) -> JsonNode | None:
    """None if there is nothing but comments and space."""
    reader = _Reader(text)
    if not reader.token:
        return None
    root = reader.value(0)
    if reader.token:
        reader.refuse("the end of the file")
    return root


def comments(text: str) -> Iterator[re.Match[str]]:
    return (found for found in _TOKEN.finditer(text) if (found["blank"] or "").startswith("/"))


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (found for found in _TOKEN.finditer(text) if not found["blank"])
        self.token, self._at = "", 0
        self._take()

    def value(self, depth: int) -> JsonNode:
        if self.token not in _CLOSERS:
            return self._scalar()
        if depth > _DEEPEST:
            raise BadInputError(f"it is nested deeper than {_DEEPEST} levels")
        closer, start = _CLOSERS[self.token], self._take()
        children: list[JsonNode] = []
        while self.token != closer:
            if children and children[-1].comma is None:
                self.refuse(f"a comma or {closer}")
            children.append(self._member(depth) if closer == "}" else self.value(depth + 1))
            if self.token == ",":
                children[-1].comma = self._take()
        value = {c.key: c.value for c in children} if closer == "}" else [c.value for c in children]
        return JsonNode(start, self._take() + 1, value, start, children=children)

    def refuse(self, expected: str) -> NoReturn:
        line = self._text.count("\n", 0, self._at) + 1
        raise BadInputError(f"it is not JSON: line {line} should have {expected}")

    def _member(self, depth: int) -> JsonNode:
        if not self.token.startswith('"'):
            self.refuse("a name in double quotes")
        key = self._scalar()
        if self.token != ":":
            self.refuse("a colon")
        self._take()
        member = self.value(depth + 1)
        member.key, member.lead = str(key.value), key.start
        return member

    def _scalar(self) -> JsonNode:
        try:
            value = json.loads(self.token, strict=False)
        except ValueError:
            self.refuse("a value")
        length, start = len(self.token), self._take()
        return JsonNode(start, start + length, value, start)

    def _take(self) -> int:
        """Move on, and return where the token was."""
        was, found = self._at, next(self._tokens, None)
        self.token, self._at = (found[0], found.start()) if found else ("", len(self._text))
        return was
