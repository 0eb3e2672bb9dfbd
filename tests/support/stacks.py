"""A second local stack, for work that restarts servers or must have them to itself."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

SERVERS = ("postgres", "kafka", "elasticsearch", "neo4j")
_SCRIPT = Path(__file__).parents[2] / "scripts" / "stack"


class Stack:
    def __init__(self, name: str) -> None:
        self._environment = os.environ | {"RULEWHEEL_STACK_NAME": name}

    def run(self, *arguments: str) -> str:
        done = subprocess.run(
            [_SCRIPT, *arguments], env=self._environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def kill(self, server: str) -> None:
        _send(signal.SIGKILL, self._freeze(server))

    @contextmanager
    def frozen(self, server: str) -> Iterator[None]:
        processes = self._freeze(server)
        try:
            yield
        finally:
            _send(signal.SIGCONT, processes)

    def keep_logs(self, folder: Path) -> None:
        for server, log in re.findall(r"(\w+) up .* log=(.*)", self.run("status")):
            shutil.copy(log, folder / f"{server}.log")

    def _freeze(self, server: str) -> list[int]:
        """The process that this stack started, and its descendants. Parents are stopped first."""
        found = [int(re.findall(r"pid=(\d+)", self.run("status", server))[0])]
        frozen = []
        while found:
            _send(signal.SIGSTOP, found)
            frozen += found
            listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
            pairs = (map(int, line.split()) for line in listing.splitlines())
            found = [child for child, parent in pairs if parent in found]
        return frozen


def _send(number: int, processes: list[int]) -> None:
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


@contextmanager
def own_stack(
    name: str, servers: tuple[str, ...] = SERVERS, logs: Path | None = None
) -> Iterator[Stack]:
    """Meanwhile, the tests' variables point at it."""
    stack = Stack(name)
    stack.run("down", "--purge")
    try:
        stack.run("up", *servers)
        with pytest.MonkeyPatch.context() as patch:
            for line in stack.run("env", *servers).splitlines():
                variable, _, value = line.removeprefix("RULEWHEEL_").partition("=")
                patch.setenv(f"RULEWHEEL_TEST_{variable}", value)
            yield stack
    finally:
        if logs:
            stack.keep_logs(logs)
        stack.run("down", "--purge")
