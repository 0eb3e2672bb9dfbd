"""Rows from CSV and its relatives."""

import csv
from collections import deque
from collections.abc import Iterator

from rulewheel.limits import MAX_ROW_BYTES
from rulewheel.text.decode import is_damaged
from rulewheel_app.sources.files.header import Header
from rulewheel_app.sources.files.records import (
    DAMAGED,
    REST_NOT_READ,
    TOO_LARGE,
    FileRecord,
    Piece,
    RowText,
    Unreadable,
)

_MAX_PIECES_READ_AGAIN = 100_000


def table_records(pieces: Iterator[Piece], header: Header) -> Iterator[FileRecord | Unreadable]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    lines = _Lines(piece for piece in pieces if piece.line > header.line)
    table = csv.reader(
        lines, delimiter=header.delimiter, skipinitialspace=header.has_padding, strict=True
    )
    width = len(header.columns)
    after_bad_quote = False
    while True:
        lines.start_row()
        try:
            cells = next(table, None)
        except _RowTooLargeError:
            reason = TOO_LARGE if lines.skip_row() else f"{TOO_LARGE}; {REST_NOT_READ}"
            yield Unreadable(lines.first, str(lines.text), reason)
            continue
        except csv.Error:
            reason = "a quoted cell is not closed, or a quote inside it is not doubled"
            # The lines of a one-column cell cannot be told from rows, so they are not tried again.
            if not (width > 1 and lines.read_again()) and lines.last > lines.first:
                reason += f"; lines {lines.first} to {lines.last} were not read"
            after_bad_quote = True
            yield Unreadable(lines.first, str(lines.text), reason)
            continue
        if cells is None:
            return
        if _is_filler(cells, header):
            continue
        text = str(lines.text)
        after_bad_quote &= len(cells) != width or text.count('"') % 2 == 1
        if is_damaged(text):
            yield Unreadable(lines.first, text, DAMAGED)
        elif after_bad_quote:
            yield Unreadable(lines.first, text, "seems to be a part of the badly quoted row above")
        elif any(cell.strip() for cell in cells[width:]):
            reason = f"{len(cells)} cells under {width} columns"
            yield Unreadable(lines.first, text, f"{reason}: quote cells with {header.delimiter!r}")
        else:
            yield FileRecord(lines.first, text, list(zip(header.columns, cells, strict=False)))


def _is_filler(cells: list[str], header: Header) -> bool:
    """A blank row, the header again, or the end of a Markdown code block."""
    return cells in (header.columns, ["```"]) or not any(c.strip().strip("\x1a") for c in cells)


class _RowTooLargeError(Exception):
    """Stops `csv` in the middle of a row."""


class _Lines:
    """Whole lines for `csv`, with a note of those that the current row took."""

    def __init__(self, pieces: Iterator[Piece]) -> None:
        self._pieces = pieces
        self._again: deque[Piece] = deque()
        self._retried_through = 0
        self.start_row()

    def start_row(self) -> None:
        self.text = RowText()
        self.first = self.last = 0
        self._taken: deque[Piece] = deque(maxlen=_MAX_PIECES_READ_AGAIN)
        self._quotes = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        parts = []
        while piece := self._next_piece():
            self.first, self.last = self.first or piece.line, piece.line
            self._taken.append(piece)
            self._quotes += piece.text.count('"')
            self.text.add(piece.text)
            if self.text.is_too_large:
                raise _RowTooLargeError
            parts.append(piece.text)
            if piece.text.endswith("\n"):
                break
        if not parts:
            raise StopIteration
        return "".join(parts)

    def _next_piece(self) -> Piece | None:
        return self._again.popleft() if self._again else next(self._pieces, None)

    def read_again(self) -> bool:
        """Give back the lines that an open quote swallowed. Once each, or time would square."""
        if self.first < self._retried_through or self._taken[0].line > self.first:
            return False
        self._retried_through = self.last
        self._again.extendleft(piece for piece in reversed(self._taken) if piece.line > self.first)
        return True

    def skip_row(self) -> bool:
        """Drop text up to a line end outside quotes. False if a quote stays open to the end."""
        quotes, text = self._quotes, self._taken[-1].text
        while (quotes % 2 or not text.endswith("\n")) and (piece := self._next_piece()):
            text = piece.text
            quotes += text.count('"')
        return quotes % 2 == 0
