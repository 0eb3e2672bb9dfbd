"""Opening the files that commands are given."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rulewheel.errors import WrongCallError


@contextmanager
def opened(name: str) -> Iterator[tuple[BinaryIO, str]]:
    """The stream, and what to call it. `-` is standard input."""
    if name == "-":
        yield sys.stdin.buffer, "stdin"
        return
    try:
        stream = Path(name).open("rb")  # noqa: SIM115 - only a failure to open is a wrong call
    except OSError as error:
        raise WrongCallError(f"cannot read {name}: {error.strerror}") from error
    with stream:
        yield stream, name


def text_in(name: str, most_bytes: int) -> tuple[str, str]:
    """The whole text of a small file, and what to call it."""
    from rulewheel.text.decode import decode

    with opened(name) as (stream, called):
        if len(data := stream.read(most_bytes + 1)) > most_bytes:
            raise WrongCallError(f"{called} must be under {most_bytes // 1024:,} KiB")
    return decode(data), called
