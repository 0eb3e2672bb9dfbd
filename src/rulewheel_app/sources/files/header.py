"""Find a table's header, and with it the delimiter."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rulewheel_app.sources.files.fields import field_name, names_a_form
from rulewheel_app.sources.files.records import Piece

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
# A table of one column has no delimiter, and a comma in it is only a comma.
_NO_DELIMITER = "\x1f"


@dataclass(frozen=True)
class Header:
    line: int
    columns: Sequence[str]
    delimiter: str
    has_padding: bool

    @property
    def known_columns(self) -> int:
        return sum(field_name(column) is not None for column in self.columns)


def find_header(head: Sequence[Piece]) -> Header | None:
    """The first line that names the columns of a row form. What is above it is a title."""
    declared = _DECLARED_DELIMITER.fullmatch(head[0].text)
    delimiters = declared[1] if declared and declared[1] != '"' else _DELIMITERS
    lone_column = None
    for piece in head:
        readings = [_read(piece, delimiter) for delimiter in delimiters if piece.starts_line]
        headers = [header for header in readings if names_a_form(header.columns)]
        if not headers:
            continue
        best = max(headers, key=lambda header: (header.known_columns, len(header.columns)))
        if best.known_columns > 1:
            return best
        # `Text` alone may also be the title of a fuller table below.
        lone_column = lone_column or best
    return lone_column


def _read(piece: Piece, delimiter: str) -> Header:
    columns = next(csv.reader([piece.text], delimiter=delimiter, skipinitialspace=True), [])
    has_padding = 0 < piece.text.count(delimiter + " ") == piece.text.count(delimiter)
    return Header(
        piece.line, columns, delimiter if len(columns) > 1 else _NO_DELIMITER, has_padding
    )
