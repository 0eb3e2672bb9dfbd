"""The excerpt that shows why a document matched."""

import re
from collections.abc import Sequence

from rulewheel.domain.search import MARK, UNMARK, Document

Span = tuple[int, int]
_LONGEST = 160


def highlight(document: Document, in_title: Sequence[Span], in_text: Sequence[Span]) -> str:
    """The title if it matches, else the first line that does. Spans are in order."""
    if in_title:
        return _marked(document.title, (0, len(document.title)), in_title)
    for line in re.finditer(r"[^\r\n]+", document.text) if in_text else ():
        if line.end() > in_text[0][0]:
            return _marked(document.text, line.span(), in_text)
    return document.title


def _marked(text: str, line: Span, spans: Sequence[Span]) -> str:
    position = max(line[0], spans[0][1] - _LONGEST)
    end, pieces = min(line[1], position + _LONGEST), []
    for start, stop in spans:
        start, stop = max(start, position), min(stop, end)
        if start < stop:
            pieces += [text[position:start], MARK, text[start:stop], UNMARK]
            position = stop
    return "".join([*pieces, text[position:end]]).strip().replace(UNMARK + MARK, "")
