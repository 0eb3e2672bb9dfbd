"""A file's text, parsed at most once."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from ast_grep_py import SgNode

from rulewheel.syntax.comment_runs import with_long_runs_joined
from rulewheel.syntax.kinds import is_comment, is_string
from rulewheel.syntax.languages import language_of
from rulewheel.syntax.parse import parse

if TYPE_CHECKING:
    from rulewheel.syntax.shell import Command


class Source:
    """Offsets count characters. Lines and columns count from 1."""

    def __init__(self, text: str, language: str | None) -> None:
        self.text = text
        self.language = language

    @classmethod
    def of_file(cls, path: str, text: str) -> "Source":
        return cls(text, language_of(path))

    @cached_property
    def root(self) -> SgNode:
        return self._root_of(self._joined)

    @cached_property
    def root_with_each_comment(self) -> SgNode:
        """Slow, if it `joins_comments`."""
        return self._root_of(self.text) if self.joins_comments else self.root

    @property
    def joins_comments(self) -> bool:
        return self._joined != self.text

    @cached_property
    def _joined(self) -> str:
        return with_long_runs_joined(self.text, self.language)

    def _root_of(self, text: str) -> SgNode:
        if self.language is None:
            raise TypeError("a source without a language has no syntax tree")
        return parse(text, self.language)

    @cached_property
    def commands(self) -> "list[Command]":
        """Of a shell script."""
        from rulewheel.syntax.shell import parse_script

        return parse_script(self.text).commands

    @cached_property
    def regions(self) -> list[tuple[int, int, str]]:
        """The start and end of each `comment` and `string`, in order."""
        regions, waiting = [], self.root.children()[::-1]
        while waiting:
            node = waiting.pop()
            if is_comment(kind := node.kind()):
                regions.append((*span(node), "comment"))
            elif is_string(kind) and node.is_named():
                regions.append((*span(node), "string"))
            else:
                waiting += node.children()[::-1]
        return regions

    @cached_property
    def syntax_errors(self) -> int:
        if self.language is None or not self.text.strip():
            return 0
        # The parser stands an empty node in for a token that is missing.
        return len(self.root.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}]))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")])]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column - 1

    def line(self, number: int) -> str:
        return self.text[self._line_starts[number - 1] : self._line_starts[number] - 1]

    def margin(self, offset: int) -> str:
        """The indentation of the line that holds the offset."""
        line = self.line(self.position(offset)[0])
        return line[: len(line) - len(line.lstrip(" \t"))]

    def edited(self, start: int, end: int, replacement: str) -> "Source":
        return Source(self.text[:start] + replacement + self.text[end:], self.language)


def span(node: SgNode) -> tuple[int, int]:
    """Not by `range()`, which counts the columns of the node's line, however long that is."""
    extent = node.replace("")
    return extent.start_pos, extent.end_pos
