"""What the JSON and table readers yield: a row's fields, or why it has none."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulewheel.limits import MAX_ROW_BYTES

TOO_LARGE = f"the row is larger than {MAX_ROW_BYTES // 2**20} MiB"
REST_NOT_READ = "the rest of the file was not read"
DAMAGED = "the row holds bytes that are not valid in the file's encoding: save it as UTF-8"
EXCERPT_CHARS = 4096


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
