"""How the agent was started. Only Linux shows it."""

from __future__ import annotations

import os

from rulewheel_app.local.private_files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def _process() -> str:
    """The agent's folder in /proc. The hook's own shell may lie between."""
    parent = str(os.getppid())
    line = read_bytes(f"/proc/{parent}/cmdline")
    if b"rulewheel-hook" in line and line.split(b"\0")[-3:-2] == [b"-c"]:
        parent = read_bytes(f"/proc/{parent}/stat").rpartition(b")")[2].split()[1].decode()
    return f"/proc/{parent}"


def launch_arguments() -> list[str]:
    if "CLAUDE_PROJECT_DIR" not in os.environ:  # each agent that is asked about sets it for a hook
        return []
    return os.fsdecode(read_bytes(f"{_process()}/cmdline")).split("\0")


def is_in_a_terminal() -> bool:
    streams = (os.path.realpath(f"{_process()}/fd/{number}") for number in (0, 1))
    return all(stream.startswith(("/dev/pts/", "/dev/tty")) for stream in streams)


def launch_flags() -> Iterator[tuple[str, str]]:
    """Each value with its flag."""
    flag = ""
    for argument in launch_arguments():
        if argument.startswith("-"):
            flag, _, argument = argument.partition("=")
        if argument:
            yield flag, argument
            flag = "" if flag == "--settings" else flag
