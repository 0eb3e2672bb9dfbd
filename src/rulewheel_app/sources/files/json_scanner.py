"""Find where a JSON value ends without parsing it: `json` neither streams nor limits depth."""

import re
from collections.abc import Iterator

from rulewheel.limits import MAX_DATA_DEPTH
from rulewheel_app.sources.files.records import Piece

# Between rows there may also be comments, and the fences of a Markdown code block.
_SEPARATORS = re.compile(r"[\s,\x1a\ufeff]*+(?:(?://|#|```).*+\n?)?")
_STRING_BODY = re.compile(r'(?:[^"\\\n]++|\\.|(?!))*+')
_NEXT_MARK = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.|(?!))*+"|(?!))*+(\[+|\{+|\]+|\}+|"|)')


class JsonCursor:
    """A position in a stream of pieces. `text` is empty at the end of the file."""

    def __init__(self, pieces: Iterator[Piece]) -> None:
        self._pieces = (piece for piece in pieces if piece.text)
        self.text = ""
        self.line = self.position = self.indent = 0
        self.line_opener = ""
        self.next_piece()

    def next_piece(self) -> None:
        self.line, self.text, starts_line = next(self._pieces, (self.line, "", False))
        self.position = 0
        content = self.text.lstrip() if starts_line else ""
        self.line_opener = content[:1]
        if starts_line:
            self.indent = len(self.text) - len(content)

    def take(self, end: int | None = None) -> str:
        """The text up to `end`, or else the rest of this piece."""
        taken = self.text[self.position : end]
        self.position += len(taken)
        if self.position == len(self.text):
            self.next_piece()
        return taken

    def next_value(self) -> str:
        """Skip what separates rows, and return the character after it."""
        while self.text:
            gap = _SEPARATORS.match(self.text, self.position)
            self.position = gap.end() if gap else self.position
            if self.position < len(self.text):
                return self.text[self.position]
            self.next_piece()
        return ""


class Nesting:
    """Follows the brackets and strings of one value, piece by piece."""

    def __init__(self) -> None:
        self.depth = self.open_lists = 0
        self.is_too_deep = self.has_broken_string = False
        self._in_string = self._after_backslash = False

    def find_end(self, text: str, position: int) -> int | None:
        """Where in `text` the value closes, if it does."""
        while position < len(text):
            if self._in_string:
                position = self._skip_string(text, position)
                continue
            found = _NEXT_MARK.match(text, position)
            if not found or not found[1]:
                break
            mark, position = found[1], found.end()
            if mark == '"':
                self._in_string = True
                continue
            change = len(mark) if mark[0] in "[{" else -min(len(mark), self.depth)
            self.depth += change
            self.open_lists += change if mark[0] in "[]" else 0
            self.is_too_deep |= self.depth > MAX_DATA_DEPTH
            if self.depth == 0:
                return found.start(1) - change
        return None

    def _skip_string(self, text: str, position: int) -> int:
        body = _STRING_BODY.match(text, position + self._after_backslash)
        end = body.end() if body else position
        stop = text[end : end + 1]
        self._after_backslash = stop == "\\" and end + 1 == len(text)
        if stop and not self._after_backslash:
            self._in_string = False
            self.has_broken_string |= stop != '"'
        return end + 1
