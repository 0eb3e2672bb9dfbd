"""`rulewheel: ignore` and `rulewheel: ignore[ID, ID]` comments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from rulewheel.syntax.kinds import is_comment
from rulewheel.syntax.source import Source, span
from rulewheel.text.fixed_pattern import fixed

# A list that is never closed must not pass for the form that ignores every rule.
_MARKER = fixed(r"\brulewheel:[ \t]*ignore(?:[ \t]*\[([^\]\[\n]*)\]|(?![\w-]|[ \t]*\[))")


class Suppressions:
    def __init__(self, source: Source) -> None:
        self._source = source

    def cover(self, ids: tuple[str, ...], line: int) -> bool:
        """Whether a check with any of these ids is suppressed on the line."""
        prefixes = tuple(self._prefixes.get(line, ()))
        return any(each.startswith(prefixes) for each in ids)

    @cached_property
    def _prefixes(self) -> dict[int, list[str]]:
        prefixes: defaultdict[int, list[str]] = defaultdict(list)
        if "rulewheel:" in self._source.text and _MARKER.search(self._source.text):
            markers = self._in_comments() if self._source.language else self._in_lines()
            for line, marker in markers:
                prefixes[line] += [""] if marker[1] is None else marker[1].replace(",", " ").split()
        return prefixes

    def _in_comments(self) -> Iterator[tuple[int, re.Match[str]]]:
        source, end = self._source, 0
        for node in source.root.find_all(regex="rulewheel:"):
            if not is_comment(node.kind()) or (start := span(node)[0]) < end:
                continue  # or it is a part of the last comment
            end = start + len(node.text().rstrip())
            (first, left), (last, right) = source.position(start), source.position(end)
            beside = source.line(first)[: left - 1] + source.line(last)[right - 1 :]
            alone = "".join(beside.split()) in {"", "{}"}  # JSX puts its comments in braces
            for marker in _MARKER.finditer(source.text, start, end):
                line = source.position(marker.start())[0]
                yield line, marker
                if alone:  # each line of a joined run is a comment of its own
                    yield (line if source.language == "python" else last) + 1, marker

    def _in_lines(self) -> Iterator[tuple[int, re.Match[str]]]:
        for number, line in enumerate(self._source.text.split("\n"), 1):
            for marker in _MARKER.finditer(line):
                yield number, marker
                if not re.search(r"\w", line[: marker.start()]):
                    yield number + 1, marker
