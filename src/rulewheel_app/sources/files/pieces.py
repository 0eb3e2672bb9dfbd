"""A text stream as numbered lines, with long ones in parts so that none is ever held whole."""

from collections.abc import Iterator
from typing import NamedTuple, TextIO

_PIECE_CHARS = 64 * 1024


class Piece(NamedTuple):
    """A line or a part of one. The last part ends in `\\n`, whatever the file used."""

    line: int
    text: str
    starts_line: bool


def pieces(stream: TextIO) -> Iterator[Piece]:
    line, starts_line, after_return = 1, True, False
    while text := stream.readline(_PIECE_CHARS):
        is_rest_of_line_end = after_return and text == "\n"
        after_return = text.endswith("\r")
        if is_rest_of_line_end:
            continue
        if starts_line:
            # Files that were joined with `cat` keep their byte-order marks.
            text = text.removeprefix("\ufeff")
        ends_line = text.endswith(("\n", "\r"))
        yield Piece(line, text.rstrip("\r\n") + "\n" if ends_line else text, starts_line)
        line += ends_line
        starts_line = ends_line
