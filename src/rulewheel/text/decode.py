"""Text from files as people save them: UTF-8, UTF-16, UTF-32 or Windows-1252.

A byte that cannot be decoded becomes a lone surrogate, which no sound file decodes to. So damage
stays where it is, and `is_damaged` tells a reader which row to set aside.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO, TextIO

WIDE = ("utf-16", "utf-32")
# Long runs of ASCII would drown the bytes that tell.
_PLAIN_RUN = re.compile(rb"([\t-~]{24})[\t-~]+(?=[\t-~]{24})")
_BLOCK_BYTES = 64 * 1024
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARK_DAMAGE = "rulewheel.mark-damage"
codecs.register_error(_MARK_DAMAGE, lambda error: ("\udcff", error.end))


def encoding_of(data: bytes) -> str:
    """What fits none of the encodings is UTF-8 with damage."""
    encoding = json.detect_encoding(data)  # by the byte-order mark, or the first zero bytes
    is_stray_zero = encoding.endswith(("-le", "-be")) and data.count(0) < 4
    if encoding == "utf-8" or is_stray_zero:
        return _narrow_encoding(data)
    return encoding.removesuffix("-sig")


def decode(data: bytes) -> str:
    """Decode a whole file. Damage becomes U+FFFD, so the result can be stored as it is."""
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def text_stream(binary: BinaryIO) -> TextIO:
    """Decode as it is read, with line ends untouched. Never seeks or closes `binary`."""
    blocks = (text.encode("utf-8", "surrogatepass") for text in _decoded(binary))
    buffer = io.BufferedReader(_BlockReader(blocks))
    return io.TextIOWrapper(buffer, encoding="utf-8-sig", errors="surrogatepass", newline="")


def is_damaged(text: str) -> bool:
    """Whether this part of a `text_stream` held bytes that could not be decoded."""
    return not text.isascii() and _SURROGATE.search(text) is not None


def without_surrogates(text: str) -> str:
    """Put U+FFFD for each lone surrogate, which UTF-8 cannot encode."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _narrow_encoding(data: bytes) -> str:
    """The library is not asked about UTF-8: it takes `npm→pnpm` in that for Windows-1252."""
    text = data.decode("utf-8", "ignore")
    stray, sound = len(data) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    if sound * 4 >= stray:
        return "utf-8"
    from charset_normalizer import from_bytes  # slow to import, for a hook

    sample = _PLAIN_RUN.sub(rb"\1", data)
    fits = from_bytes(sample, cp_isolation=["cp1252"], threshold=0.1, preemptive_behaviour=False)
    return "cp1252" if fits else "utf-8"


def _decoded(binary: BinaryIO) -> Iterator[str]:
    """Each block is judged alone, since the first letter beyond ASCII may come late."""
    blocks = _blocks(binary)
    blocks = chain([head := next(blocks)], blocks)
    if (encoding := encoding_of(head)).startswith(WIDE) or head.startswith(codecs.BOM_UTF8):
        return codecs.iterdecode(blocks, encoding, _MARK_DAMAGE)
    return (block.decode(_narrow_encoding(block), _MARK_DAMAGE) for block in blocks)


def _blocks(binary: BinaryIO) -> Iterator[bytes]:
    """Full blocks even from a pipe, which split no character of UTF-8."""
    data = b""
    while more := binary.read(_BLOCK_BYTES):
        if len(data := data + more) >= _BLOCK_BYTES:
            whole = codecs.utf_8_decode(data, "ignore")[1]
            yield data[:whole]
            data = data[whole:]
    yield data


class _BlockReader(io.RawIOBase):
    """An iterator of bytes as a file, so that the standard library does the line splitting."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._block = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._block.readinto(buffer):
            return size
        self._block = io.BytesIO(next(self._blocks, b""))
        return self._block.readinto(buffer)
