"""The hook's small private files. Each is replaced whole, so a kill leaves the old or the new."""

from __future__ import annotations

import json
import os
import sys
import time
import zlib
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

Json = dict[str, "Any"]

_SECONDS_BETWEEN_TRIES = 0.005


def checksum(*parts: object) -> str:
    """Short, and quicker to import than a hash. Good for names, not against an adversary."""
    data = "\0".join(map(str, parts)).encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def stamp_of(path: str) -> list[int]:
    """Changes whenever the file does. Empty if there is none."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return []
    return [status.st_mtime_ns, status.st_size, status.st_ino]


def stamp_of_files_in(folder: str) -> str:
    """Changes whenever one of them does, or its name. There may be a thousand."""
    try:
        # Given a descriptor, the system does not walk the folder's path again for each file.
        opened = os.open(folder, os.O_DIRECTORY) if os.scandir in os.supports_fd else None
    except (FileNotFoundError, NotADirectoryError):
        return ""
    names, total = [], 0
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(opened or folder) as entries:
        for entry in entries:
            names.append(entry.name)
            status = entry.stat(follow_symlinks=False)
            total += hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    if opened is not None:
        os.close(opened)
    return checksum("/".join(names), total)


def read_bytes(path: str) -> bytes:
    """Empty if there is no such file."""
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return b""


def read_json(path: str) -> Json:
    """Empty if the file is missing or damaged: all that is kept this way can start afresh."""
    try:
        value = json.loads(read_bytes(path) or b"{}")
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def write_json(path: str, value: object) -> None:
    write_bytes(path, json.dumps(value).encode())


def write_bytes(path: str, data: bytes) -> None:
    draft = f"{path}.{os.getpid()}.part"
    with open(_create(draft, os.O_TRUNC), "wb") as stream:
        stream.write(data)
    os.replace(draft, path)


def append_lines(path: str, values: Iterable[object], most_bytes: int) -> None:
    """A log that keeps its newer half when it is full."""
    with open(_create(path, os.O_APPEND), "ab") as stream:
        stream.write("".join(f"{json.dumps(value)}\n" for value in values).encode())
        full = stream.tell() > most_bytes
    if full:
        write_bytes(path, read_bytes(path)[-most_bytes // 2 :].partition(b"\n")[2])


def read_lines(path: str) -> list[Json]:
    """Those of `append_lines` that are whole."""
    values = []
    for line in read_bytes(path).splitlines():
        with suppress(ValueError):
            values.append(json.loads(line))
    return [value for value in values if isinstance(value, dict)]


def files_in(folder: str) -> list[str]:
    """In order of name, without those still being written."""
    try:
        names = sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [os.path.join(folder, name) for name in names if not name.endswith(".part")]


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)


class Lock:
    """Between processes, and freed when its holder dies. Entering gives whether it was got."""

    def __init__(self, path: str, patience: float) -> None:
        self._path = path
        self._patience = patience

    def __enter__(self) -> bool:
        self._descriptor = _create(self._path, 0)
        deadline = time.monotonic() + self._patience
        while not (held := _try_to_lock(self._descriptor)) and time.monotonic() < deadline:
            time.sleep(_SECONDS_BETWEEN_TRIES)
        return held

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


def _try_to_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _create(path: str, flags: int) -> int:
    flags |= os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        _make_private(os.path.dirname(path))
        return os.open(path, flags, 0o600)


def _make_private(folder: str) -> None:
    """`os.makedirs` gives its mode only to the last folder."""
    if not os.path.isdir(parent := os.path.dirname(folder)) and parent != folder:
        _make_private(parent)
    with suppress(FileExistsError):
        os.mkdir(folder, 0o700)
