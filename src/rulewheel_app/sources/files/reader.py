"""Tell a file's format from its content, and read its rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import BinaryIO

from rulewheel.errors import BadInputError
from rulewheel.text.decode import text_stream
from rulewheel_app.sources.files.dates import DateOrder
from rulewheel_app.sources.files.fields import FORMS, storable, to_row
from rulewheel_app.sources.files.header import find_header
from rulewheel_app.sources.files.json_records import json_records
from rulewheel_app.sources.files.records import EXCERPT_CHARS, FileRecord, Piece, Unreadable, pieces
from rulewheel_app.sources.files.table_records import table_records
from rulewheel_app.sources.rows import BadRow, Row

_HEAD_LINES = 50
_JSON_START = re.compile(r'\s*+(?:\{|\[\s*+(?:[\[\]{"]|$|(?:\d+|null),))')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# A first byte over 127 depends on how it was decoded, so these match the bytes around it.
_OTHER_FORMATS = (
    (r"PK\x03\x04", "a spreadsheet or a zip archive: save it as CSV, or unpack it"),
    (r".{1,2}\x11.{1,3}\x1a", "an Excel workbook: save it as CSV"),
    (r"\x1f.\x08", "compressed with gzip: unpack it"),
    (r"%PDF-", "a PDF document, not JSON or CSV"),
)


def read_rows(
    binary: BinaryIO, name: str, *, date_order: DateOrder | None = None
) -> Iterator[Row | BadRow]:
    """Stream the rows of a JSON Lines, JSON or CSV file, good and bad, in the file's order.

    A file that is unusable as a whole raises BadInputError in place of the first row.
    """
    name = storable(name)
    for record in _records(pieces(text_stream(binary)), name):
        origin = f"{name}:{record.line}"
        if isinstance(record, Unreadable):
            yield BadRow(origin, record.reason, _excerpt(record.text))
            continue
        try:
            yield to_row(record, origin, date_order)
        except BadInputError as error:
            yield BadRow(origin, str(error), _excerpt(record.text))


def _excerpt(text: str) -> str:
    return storable(text[:EXCERPT_CHARS]).rstrip()


def _records(source: Iterator[Piece], name: str) -> Iterator[FileRecord | Unreadable]:
    source = dropwhile(lambda piece: not piece.text.strip(), source)
    head = list(islice(source, _HEAD_LINES))
    if not head:
        return iter(())
    for signature, cause in _OTHER_FORMATS:
        if re.match(signature, head[0].text):
            raise BadInputError(f"{name} is {cause}")
    # Only what precedes the first JSON can hold a header: a cell further down may hold JSON.
    json_at = next((at for at, piece in enumerate(head) if _starts_json(piece)), len(head))
    header = find_header(head) if json_at else None
    if header and (json_at == len(head) or header.line < head[json_at].line):
        return table_records(chain(head, source), header)
    if json_at and _is_binary(head):
        raise BadInputError(f"{name} is a binary file, not JSON or CSV")
    if json_at < len(head) and _is_json_from(json_at, head):
        return json_records(chain(head, source))
    raise BadInputError(
        f"{name} is not JSON, and none of its first {_HEAD_LINES} lines is a CSV header"
        f" with the columns {FORMS}"
    )


def _starts_json(piece: Piece) -> bool:
    return piece.starts_line and _JSON_START.match(piece.text) is not None


def _is_binary(head: Sequence[Piece]) -> bool:
    sample = "".join(piece.text[:1024] for piece in head)
    return len(_CONTROL.findall(sample)) * 50 > len(sample)


def _is_json_from(at: int, head: Sequence[Piece]) -> bool:
    """A banner or a damaged line may precede JSON, but a brace far down is more likely code."""
    above = [piece.text.strip() for piece in head[:at] if piece.starts_line]
    strays = [text for text in above if text and not text.startswith(("#", "//", "```"))]
    return len(strays) <= 1 or head[at].text.startswith('{"')
