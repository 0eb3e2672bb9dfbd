"""The variables that `env` prints, for commands and for tests."""

from collections.abc import Callable, Mapping
from pathlib import Path

from local_stack import conda, pgbouncer, promtool
from local_stack.errors import StackError
from local_stack.progress import say

PREFIX = "RULEWHEEL_"
TEST_PREFIX = "RULEWHEEL_TEST_"
PROGRAMS: dict[str, Callable[[], Path]] = {
    "PROMETHEUS_BIN": promtool.beside_prometheus,
    "PGBOUNCER": pgbouncer.program,
    "KCAT": lambda: conda.provide("kafkacat=1.7") / "bin" / "kcat",
    "DOCKER_COMPOSE": lambda: conda.provide("docker-compose=5") / "bin" / "docker-compose",
}


def for_commands(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not name.startswith(TEST_PREFIX)}


def for_tests(variables: Mapping[str, str]) -> dict[str, str]:
    """Renamed, since their own names would point the embedded tests at the cluster too."""
    found = {
        TEST_PREFIX + name.removeprefix(TEST_PREFIX).removeprefix(PREFIX): value
        for name, value in variables.items()
    }
    for name, provide in PROGRAMS.items():
        try:
            found[TEST_PREFIX + name] = str(provide())
        except StackError as error:
            # Not every platform has them. Their tests then skip, or fail in CI.
            say(f"warning: {TEST_PREFIX}{name} is not set: {error}")
    return found
