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
