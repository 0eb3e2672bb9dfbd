"""A person at a terminal, who answers each question that they know."""

import os
import pty
import select
import time

from tests.support.cli import Cli

_SECONDS = 120


def in_a_terminal(cli: Cli, arguments: list[str], keys: dict[bytes, bytes]) -> bytes:
    """All that was shown. `keys` are by the words that the question's line has."""
    ours, theirs = pty.openpty()
    shown, deadline = b"", time.monotonic() + _SECONDS
    with cli.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        while process.poll() is None:
            if time.monotonic() > deadline:
                process.kill()
            elif select.select([ours], [], [], 0.1)[0]:
                shown += os.read(ours, 65536)
            else:  # again and again: a key that comes before raw mode is thrown away
                line = shown.rstrip().rpartition(b"\n")[2]
                os.write(ours, b"".join(key for words, key in keys.items() if words in line))
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0, shown
    return shown
