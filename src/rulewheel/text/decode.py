"""Text from files as people save them: UTF-8, UTF-16 or UTF-32, marked or not, or Windows-1252.

A byte that cannot be decoded becomes a lone surrogate, which no sound file decodes to. So damage
stays where it is, and `is_damaged` tells a reader which row to set aside.
"""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, BinaryIO, TextIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_CHUNK_BYTES = 64 * 1024
# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARK_DAMAGE = "rulewheel.mark-damage"


def text_stream(binary: BinaryIO) -> TextIO:
    """Decode as it is read, with line ends untouched. Never seeks or closes `binary`."""
    chunks = (text.encode("utf-8", "surrogatepass") for text in _decoded(binary, wary=True))
    buffer = io.BufferedReader(_ChunkReader(chunks))
    return io.TextIOWrapper(buffer, encoding="utf-8", errors="surrogatepass", newline="")


def decode(data: bytes) -> str:
    """Decode a whole file. Damage becomes U+FFFD, so the result can be stored as it is."""
    return without_surrogates("".join(_decoded(io.BytesIO(data))))


def marked_encoding(data: bytes) -> tuple[bytes, str] | None:
    """The byte-order mark that it starts with, and the encoding which that stands for."""
    return next((pair for pair in _MARKS if data.startswith(pair[0])), None)


def is_damaged(text: str) -> bool:
    """Whether this part of a `text_stream` held bytes that could not be decoded."""
    return not text.isascii() and _SURROGATE.search(text) is not None


def without_surrogates(text: str) -> str:
    """Put U+FFFD for each lone surrogate, which UTF-8 cannot encode."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _decoded(binary: BinaryIO, wary: bool = False) -> Iterator[str]:
    """If `wary`, text in another legacy encoding is damage, where it would be garbled."""
    chunks = iter(partial(_read_chunk, binary), b"")
    head = next(chunks, b"")
    mark, encoding = marked_encoding(head) or (b"", _wide_encoding(head))
    head = head.removeprefix(mark)
    if encoding is None:
        # ASCII reads the same either way, so the choice waits for the first byte that is not.
        while head and head.isascii():
            yield head.decode("ascii")
            head = next(chunks, b"")
        head += next(chunks, b"")
        encoding = _narrow_encoding(head)
        if wary and encoding == "cp1252" and not _reads_as_western(head):
            encoding = "utf-8"
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_DAMAGE)
    for chunk in chain([head], chunks):
        if encoding == "cp1252" and _narrow_encoding(chunk) == "utf-8" and not chunk.isascii():
            # What looked like Windows-1252 was a stray byte, far ahead of the first UTF-8.
            encoding = "utf-8"
            decoder = codecs.getincrementaldecoder(encoding)(_MARK_DAMAGE)
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def _read_chunk(binary: BinaryIO) -> bytes:
    """Fill a chunk even from a pipe, so that the result does not depend on how bytes arrive."""
    chunk = bytearray()
    while len(chunk) < _CHUNK_BYTES and (more := binary.read(_CHUNK_BYTES - len(chunk))):
        chunk += more
    # End on ASCII where that is near: half a UTF-8 character would pass for Windows-1252.
    while _CHUNK_BYTES <= len(chunk) < _CHUNK_BYTES + 256 and chunk[-1] >= 0x80:
        if not (more := binary.read(1)):
            break
        chunk += more
    return bytes(chunk)


def _wide_encoding(head: bytes) -> str | None:
    """In unmarked UTF-16 each ASCII character has a zero byte, always on the same side."""
    sample = head[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(4, len(sample) // 20) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _narrow_encoding(sample: bytes) -> str:
    """Windows-1252 text is almost never valid UTF-8 by chance, so a little of that decides."""
    text = sample.decode("utf-8", "surrogateescape")
    stray = len(_SURROGATE.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    return "utf-8" if sound * 4 >= stray else "cp1252"


def _reads_as_western(sample: bytes) -> bool:
    """Only the surroundings of its other bytes are judged, or much ASCII would drown them."""
    from charset_normalizer import from_bytes

    runs = islice(re.finditer(rb"[\x80-\xff](?:.{0,24}?[\x80-\xff])*", sample), 100)
    excerpt = b"\n".join(sample[max(run.start() - 24, 0) : run.end() + 24] for run in runs)
    return (
        from_bytes(excerpt, cp_isolation=["cp1252"], preemptive_behaviour=False).best() is not None
    )


def _mark_damage(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "\udcff", error.end


codecs.register_error(_MARK_DAMAGE, _mark_damage)


class _ChunkReader(io.RawIOBase):
    """An iterator of bytes as a file, so that the standard library does the line splitting."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._rest))
        target[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        return size
