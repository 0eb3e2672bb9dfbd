"""Opening a transcript that its agent may have compressed."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import zstandard

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# A chat shrinks to about a tenth. One that grows past this is no chat, and would never end.
_MOST_GROWTH, _ALWAYS_READ = 200, 64 * 1024 * 1024


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Reading raises OSError where compressed data is damaged, or grows without measure."""
    with path.open("rb") as binary:
        if binary.peek(4)[:4] == zstandard.FRAME_HEADER:
            room = max(_ALWAYS_READ, _MOST_GROWTH * path.stat().st_size)
            yield io.BufferedReader(_Unpacked(binary, room))
        else:
            yield binary


class _Unpacked(io.RawIOBase):
    def __init__(self, binary: BinaryIO, room: int) -> None:
        self._stream = zstandard.ZstdDecompressor().stream_reader(binary, read_across_frames=True)
        self._room = room

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            count = int(self._stream.readinto(buffer))
        except zstandard.ZstdError as error:
            raise OSError(errno.EIO, "its compressed data is damaged") from error
        self._room -= count
        if self._room < 0:
            raise OSError(errno.EFBIG, f"it unpacks to over {_MOST_GROWTH} times its size")
        return count
