"""Text from files as people save them: UTF-8, UTF-16, UTF-32 or Windows-1252.

A byte that cannot be decoded becomes a lone surrogate, which no sound file decodes to. So damage
stays where it is, and `is_damaged` tells a reader which row to set aside.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from functools import partial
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


def read_block(binary: BinaryIO) -> bytes:
    """A full block even from a pipe. It ends on ASCII where that is near, to split no character."""
    block = bytearray()
    while len(block) < _BLOCK_BYTES + (0 if block[-2:].isascii() else 1024) or len(block) % 4:
        if not (more := binary.read(max(_BLOCK_BYTES - len(block), 4 - len(block) % 4))):
            break
        block += more
    return bytes(block)


def _narrow_encoding(data: bytes) -> str:
    """The library is not asked about UTF-8: it takes `npm→pnpm` in that for Windows-1252."""
    text = data.decode("utf-8", "ignore")
    stray, sound = len(data) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    if sound * 4 >= stray:
        return "utf-8"
    from charset_normalizer import from_bytes  # slow to import, for a hook

    sample = _PLAIN_RUN.sub(rb"\1", data)
    fits = from_bytes(sample, cp_isolation=["cp1252"], preemptive_behaviour=False)
    return "cp1252" if fits else "utf-8"


def _decoded(binary: BinaryIO) -> Iterator[str]:
    head = read_block(binary)
    blocks = chain([head], iter(partial(read_block, binary), b""))
    if (encoding := encoding_of(head)).startswith(WIDE) or head.startswith(codecs.BOM_UTF8):
        return codecs.iterdecode(blocks, encoding, _MARK_DAMAGE)
    return filter(None, _narrow_decoded(blocks))


def _narrow_decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    """Block by block, since the first letter beyond ASCII may come late."""
    unfinished = b""  # the start of a character that the next block ends
    for block in blocks:
        data = unfinished + block
        decoder = codecs.getincrementaldecoder(_narrow_encoding(data))(_MARK_DAMAGE)
        yield decoder.decode(data)
        unfinished = decoder.getstate()[0]
    yield unfinished.decode("utf-8", _MARK_DAMAGE)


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
