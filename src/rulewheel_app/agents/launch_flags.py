"""The flags that the agent was started with."""

from __future__ import annotations

import os

from rulewheel_app.local.private_files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def launch_flags() -> Iterator[tuple[str, str]]:
    """Each value with its flag. Only Linux shows them, and the hook's own shell lies between."""
    if "CLAUDE_PROJECT_DIR" not in os.environ:
        return
    parent = str(os.getppid())
    line = read_bytes(f"/proc/{parent}/cmdline")
    if b"rulewheel-hook" in line and line.split(b"\0")[-3:-2] == [b"-c"]:
        parent = read_bytes(f"/proc/{parent}/stat").rpartition(b")")[2].split()[1].decode()
        line = read_bytes(f"/proc/{parent}/cmdline")
    flag = ""
    for argument in os.fsdecode(line).split("\0"):
        if argument.startswith("-"):
            flag, _, argument = argument.partition("=")
        if argument:
            yield flag, argument
            flag = "" if flag == "--settings" else flag
