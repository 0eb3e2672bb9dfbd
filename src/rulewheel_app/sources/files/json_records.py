"""Rows from JSON Lines, from arrays, and from pretty-printed objects one after another."""

import json
import re
from collections.abc import Iterator

from rulewheel.limits import MAX_DATA_DEPTH
from rulewheel.text.decode import is_damaged
from rulewheel_app.sources.files.json_scanner import JsonCursor, Nesting
from rulewheel_app.sources.files.records import (
    DAMAGED,
    REST_NOT_READ,
    TOO_LARGE,
    FileRecord,
    Number,
    Piece,
    RowText,
    Unreadable,
)

_NOT_AN_OBJECT = "a row must be a JSON object"
_SCALAR_ITEM = re.compile(r'(?:"(?:[^"\\\n]++|\\.|(?!))*+"|[\w.+-]++)(?=\s*+(?:[,\]]|$))')
_AFTER_ROW = re.compile(r"[\s,\x1a]*+(?:[{#\ufeff]|//|$)")
# Objects come as tuples of pairs, which keeps a repeated key in sight. NaN is pandas' empty cell.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple,
    parse_int=Number,
    parse_float=Number,
    parse_constant=lambda _: None,
    strict=False,
)


def json_records(pieces: Iterator[Piece]) -> Iterator[FileRecord | Unreadable]:
    cursor = JsonCursor(pieces)
    has_lines = False
    while opener := cursor.next_value():
        if opener == "[" and not has_lines:
            yield from _array_items(cursor)
            continue
        has_lines |= opener == "{"
        yield _row_outside_array(cursor, opener)


def _row_outside_array(cursor: JsonCursor, opener: str) -> FileRecord | Unreadable:
    line, text = cursor.line, RowText()
    if opener not in "{[":
        _take_rest_of_line(cursor, text)
        return Unreadable(line, str(text), _NOT_AN_OBJECT)
    record, _ = _bracketed_row(cursor, in_array=False)
    if not cursor.position:
        return record
    if isinstance(record, FileRecord) and _AFTER_ROW.match(cursor.text, cursor.position):
        return record
    # An unescaped quote can close a row early, and what is left of it would pass for the row.
    text.add(record.text)
    _take_rest_of_line(cursor, text)
    reason = (
        record.reason if isinstance(record, Unreadable) else "not valid JSON: text after its end"
    )
    return Unreadable(line, str(text), reason)


def _take_rest_of_line(cursor: JsonCursor, text: RowText) -> None:
    line = cursor.line
    while cursor.text and cursor.line == line:
        text.add(cursor.take())


def _array_items(cursor: JsonCursor) -> Iterator[FileRecord | Unreadable]:
    cursor.take(cursor.position + 1)
    while (opener := cursor.next_value()) not in ("]", ""):
        line, indent = cursor.line, cursor.indent
        record: FileRecord | Unreadable
        if opener in "{[":
            record, is_whole = _bracketed_row(cursor, in_array=True)
        else:
            scalar = _SCALAR_ITEM.match(cursor.text, cursor.position)
            record = Unreadable(line, cursor.take(scalar.end() if scalar else None), _NOT_AN_OBJECT)
            is_whole = scalar is not None
        if isinstance(record, FileRecord) or is_whole or _find_next_row(cursor, indent):
            yield record
        else:
            yield Unreadable(line, record.text, f"{record.reason}; {REST_NOT_READ}")
            return
    if opener:
        cursor.take(cursor.position + 1)
    else:
        yield Unreadable(cursor.line, "", "the array is never closed: the file may be cut off")


def _find_next_row(cursor: JsonCursor, indent: int) -> bool:
    """After damage, only the layout can be trusted to tell a row from a part of one."""
    while cursor.text and not (cursor.position == 0 and _starts_row(cursor, indent)):
        cursor.next_piece()
    return bool(cursor.text)


def _starts_row(cursor: JsonCursor, indent: int) -> bool:
    if cursor.line_opener == "]":
        return cursor.indent < indent or cursor.indent == 0
    return cursor.line_opener == "{" and cursor.indent <= indent


def _bracketed_row(cursor: JsonCursor, *, in_array: bool) -> tuple[FileRecord | Unreadable, bool]:
    """The row, and whether the cursor is sure to stand between two rows afterwards."""
    line, indent = cursor.line, cursor.indent
    text, nesting = RowText(), Nesting()
    is_pretty = in_array or cursor.text.strip() == "{"
    while cursor.text:
        end = nesting.find_end(cursor.text, cursor.position)
        taken = cursor.take(end)
        text.add(taken)
        if end is not None:
            break
        if nesting.is_too_deep and not is_pretty:
            if cursor.line == line:
                _take_rest_of_line(cursor, text)
            break
        if not cursor.line_opener:
            continue
        # A row that never closes must not swallow the rows below it.
        if not is_pretty and cursor.line_opener not in '"}':
            break
        is_pretty = True
        awaits_value = nesting.open_lists > 0 or taken.rstrip().endswith(":")
        is_lost = nesting.has_broken_string or nesting.is_too_deep
        if _starts_row(cursor, indent) and (is_lost or not awaits_value):
            break

    is_closed = nesting.depth == 0 and not nesting.has_broken_string
    source = str(text)
    if nesting.is_too_deep:
        reason = f"the row is nested more than {MAX_DATA_DEPTH} levels deep"
    elif text.is_too_large:
        reason = TOO_LARGE
    elif is_damaged(source):
        reason = DAMAGED
    elif nesting.has_broken_string:
        reason = "not valid JSON: a string is not closed on its line"
    else:
        try:
            value = _DECODER.decode(_without_last_comma(source.rstrip()))
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            reason = f"not valid JSON on line {line + error.lineno - 1}: {cause}"
            is_closed = is_closed and in_array and cursor.next_value() in ("{", "]")
        else:
            if isinstance(value, tuple):
                return FileRecord(line, source, value), True
            reason = _NOT_AN_OBJECT
    return Unreadable(line, source, reason), is_closed


def _without_last_comma(source: str) -> str:
    """Editing by hand leaves a comma after an object's last field, and the meaning is plain."""
    if source.endswith("}") and (body := source[:-1].rstrip()).endswith(","):
        return body[:-1] + "}"
    return source
