"""The managed block of an instruction file. It quotes the mistakes, so no check looks in it."""

import re
from bisect import bisect_right

from rulewheel.text.fixed_pattern import fixed

BEGIN = "<!-- rulewheel:begin -->"
END = "<!-- rulewheel:end -->"
MARKER = fixed(r"(?<![^\r\n])[ \t]*(<!-- rulewheel:(begin|end) -->)[ \t]*(?![^\r\n])")
PROSE_SUFFIXES = (".md", ".markdown", ".mdc", ".txt")
STAMP_START = "<!-- Written by `rulewheel sync`"
_STAMPED = fixed(r"\s*" + re.escape(STAMP_START))
_MAY_HOLD_CODE = fixed(r"```|~~~|<pre\b|[ \t]<!-- rulewheel:", re.IGNORECASE)
_PREFORMATTED = fixed(r"^ {0,3}<pre\b.*?(?:</pre>|\Z)", re.DOTALL | re.IGNORECASE | re.MULTILINE)


def block_markers(text: str) -> list[re.Match[str]]:
    """Without those that the text only shows, as code."""
    found = list(MARKER.finditer(text))
    if not (found and _MAY_HOLD_CODE.search(text)):
        return found
    spans = _code_spans(text)
    markers: list[re.Match[str]] = []
    for marker, following in zip(found, [*found[1:], None], strict=True):
        at = bisect_right(spans, marker.start(), key=lambda span: span[0])
        end, is_closed = spans[at - 1][1:] if at else (0, True)
        # A fence that the person never closed runs on into the block that a sync put after it.
        runs_in = _STAMPED.match(text, marker.end()) and (
            not is_closed or (following is not None and following.start() >= end)
        )
        if marker.start() >= end or runs_in or (markers and markers[-1][2] == "begin"):
            markers.append(marker)
    return markers


def _code_spans(text: str) -> list[tuple[int, int, bool]]:
    """The start and the end of each block of code, and whether it is closed."""
    from markdown_it import MarkdownIt

    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]
    spans = [(*found.span(), found[0].endswith("pre>")) for found in _PREFORMATTED.finditer(text)]
    # Without HTML, in which a fence would not count as one, though its author meant it to.
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        if token.map and token.type in ("fence", "code_block"):
            first, last = token.map
            lines = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
            spans.append((starts[first], starts[last], last - first != lines + 1))
    return sorted(spans)


def managed_lines(path: str, text: str) -> range:
    """From 1. Only prose has a block, so its markers cannot hide code."""
    if BEGIN not in text or not path.lower().endswith(PROSE_SUFFIXES):
        return range(0)
    markers = block_markers(text)
    if [marker[2] for marker in markers] != ["begin", "end"]:
        return range(0)
    first, last = (text.count("\n", 0, marker.start()) + 1 for marker in markers)
    return range(first, last + 1)
