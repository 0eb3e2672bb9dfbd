"""Reading a file as text, and writing it back with nothing else changed."""

import errno
import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel.limits import largest_file
from rulewheel.text.decode import WIDE, encoding_of

_SNIFFED_BYTES = 8000


class UncheckableError(RulewheelError):
    """The message says why, as a clause about the file."""


class UnfixableError(RulewheelError):
    """The message says why, as a clause about the file."""


@dataclass(frozen=True)
class TextFile:
    """Decoded without loss. If every line ends in CRLF, those of `text` end in LF."""

    text: str
    encoding: str
    mark: bytes
    crlf: bool
    errors: str = "strict"

    def encoded(self, text: str) -> bytes:
        if self.crlf:
            text = text.replace("\n", "\r\n")
        try:
            return self.mark + text.encode(self.encoding, self.errors)
        except UnicodeEncodeError as error:
            raise UnfixableError(f"its encoding, {self.encoding}, cannot hold the fix") from error


def as_text(data: bytes) -> TextFile | None:
    """None for binary data."""
    encoding = encoding_of(data)
    if encoding in WIDE:  # these would write their own mark, in this machine's byte order
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    elif b"\0" in data[:_SNIFFED_BYTES] and not _is_wide_text(data, encoding):
        return None
    mark = "\ufeff".encode(encoding, "ignore")
    mark = mark if data.startswith(mark) else b""
    try:
        text = data.removeprefix(mark).decode(encoding)
    except UnicodeDecodeError as error:
        if encoding.startswith(WIDE):
            raise UncheckableError(f"it is not valid {encoding}") from error
        # Its code can still be checked, and Latin-1 keeps every byte.
        text, encoding = data.removeprefix(mark).decode("latin-1"), "latin-1"
    crlf = 0 < text.count("\r\n") == text.count("\n")
    return TextFile(text.replace("\r\n", "\n") if crlf else text, encoding, mark, crlf)


def _is_wide_text(data: bytes, encoding: str) -> bool:
    letters = "".join(data[:_SNIFFED_BYTES].decode(encoding, "replace").split())
    is_code = letters.isprintable() and 2 * sum(map(str.isascii, letters)) > len(letters)
    return is_code and encoding.startswith(WIDE)


def as_script(data: bytes) -> TextFile:
    """Any bytes at all. What is not UTF-16 or UTF-32 is UTF-8, with its stray bytes kept."""
    with suppress(UncheckableError):
        if (file := as_text(data)) and file.encoding.startswith(WIDE):
            return file
    return TextFile(data.decode(errors="surrogateescape"), "utf-8", b"", False, "surrogateescape")


def too_large(path: str) -> UncheckableError:
    return UncheckableError(f"it is larger than {largest_file(path) // 2**20} MiB")


def read_file(file: Path) -> bytes:
    """Of a binary file only the start, which is enough for `as_text`."""
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise UncheckableError("it is not a regular file")
        with file.open("rb") as stream:
            data = stream.read(_SNIFFED_BYTES)
            encoding = encoding_of(data) if b"\0" in data else None
            if encoding is None or encoding in WIDE or _is_wide_text(data, encoding):
                data += stream.read(largest_file(file.name))
    except OSError as error:
        raise UncheckableError(f"cannot read it: {error.strerror}") from error
    if len(data) > largest_file(file.name):
        raise too_large(file.name)
    return data


def plain_text(data: bytes) -> str | None:
    """For reading only: every line ends in LF. None if it is not sound text."""
    with suppress(UncheckableError):
        if file := as_text(data):
            return file.text.replace("\r\n", "\n")
    return None


def read_start(file: Path, size: int) -> bytes:
    """Empty if it cannot be read."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return stream.read(size)
    return b""


def is_mostly_text(data: bytes) -> bool:
    start = data[:_SNIFFED_BYTES]
    letters = "".join(start.decode(errors="replace").split())
    return 5 * sum(c == "\ufffd" or not c.isprintable() for c in letters) < len(letters)


def write_stand_in(draft: Path, data: bytes, file: Path) -> None:
    """A new file on the disk, with the owner and mode of the one that it is to replace, if any."""
    status = file.stat() if file.exists() else None
    if status and not (status.st_mode & 0o222 and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    draft.touch(0o600 if status else 0o666, exist_ok=False)
    with draft.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if status:
        with suppress(PermissionError, AttributeError):  # only root on Unix may give a file away
            os.chown(draft, status.st_uid, status.st_gid)
        draft.chmod(stat.S_IMODE(status.st_mode))


def replace_file(file: Path, old: bytes | None, new: bytes) -> None:
    """All at once, through any link. Given `old`, only if the file still holds that."""
    real = file.resolve()
    draft = real.with_name(f".rulewheel-{os.urandom(6).hex()}")
    try:
        write_stand_in(draft, new, real)
        if old is not None and real.read_bytes() != old:
            raise UnfixableError("it changed while it was being checked")
        draft.replace(real)
    except OSError as error:
        raise UnfixableError(f"cannot write it: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
