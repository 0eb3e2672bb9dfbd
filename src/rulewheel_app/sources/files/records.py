"""What the JSON and table readers take in and yield: pieces of lines, and rows' fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TextIO

from rulewheel.limits import MAX_ROW_BYTES

TOO_LARGE = f"the row is larger than {MAX_ROW_BYTES // 2**20} MiB"
REST_NOT_READ = "the rest of the file was not read"
DAMAGED = "the row holds bytes that are not valid in the file's encoding: save it as UTF-8"
EXCERPT_CHARS = 4096
_PIECE_CHARS = 64 * 1024


class Piece(NamedTuple):
    """A line or a part of one. The last part ends in `\\n`, whatever the file used."""

    line: int
    text: str
    starts_line: bool


def pieces(stream: TextIO) -> Iterator[Piece]:
    """Numbered lines, with long ones in parts so that none is ever held whole."""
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


class Number(str):
    """A JSON number as it was written, so that a long id loses no digit."""


@dataclass(frozen=True)
class FileRecord:
    line: int
    text: str
    fields: Sequence[tuple[str, object]]


@dataclass(frozen=True)
class Unreadable:
    line: int
    text: str
    reason: str


class RowText:
    """Collects a row's text, and keeps only its start once it is over the limit."""

    def __init__(self) -> None:
        self._data = bytearray()
        self.is_too_large = False

    def add(self, text: str) -> None:
        if self.is_too_large:
            return
        self._data += text.encode("utf-8", "surrogatepass")
        if len(self._data) > MAX_ROW_BYTES:
            self.is_too_large = True
            self._data = self._data[:EXCERPT_CHARS]

    def __str__(self) -> str:
        return self._data.decode("utf-8", "ignore" if self.is_too_large else "surrogatepass")
