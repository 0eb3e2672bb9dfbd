"""A second local stack, for work that restarts servers or must have them to itself."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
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

    def restart(self, server: str) -> None:
        self.run("down", server)
        self.run("up", server)


@contextmanager
def own_stack(name: str, servers: tuple[str, ...] = SERVERS) -> Iterator[Stack]:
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
        stack.run("down", "--purge")
