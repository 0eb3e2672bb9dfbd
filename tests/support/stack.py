"""The local stack's servers. Each starts when a test first asks where it is."""

import os
import subprocess
from pathlib import Path

import pytest

_PREFIX = "RULEWHEEL_TEST_"
_STACK = Path(__file__).parents[2] / "scripts" / "stack"
# By the first word of a variable's name. The others name programs, and need no server.
_SERVERS = {
    "DATABASE": "postgres",
    "KAFKA": "kafka",
    "GRAPH": "neo4j",
    "SEARCH": "elasticsearch",
    "OPENSEARCH": "opensearch",
    "PROMETHEUS": "prometheus",
}


def variable(name: str) -> str:
    """The value of a RULEWHEEL_TEST_* variable, named without that prefix.

    Outside `scripts/test`, which stops the servers afterwards, a missing one skips the test.
    """
    if _PREFIX + name not in os.environ and os.environ.get(f"{_PREFIX}START_SERVERS"):
        server = _SERVERS.get(name.partition("_")[0])
        if server:
            subprocess.run([_STACK, "up", server], check=True)
        lines = subprocess.check_output(
            [_STACK, "env", "--for-tests", server or "kafka"], text=True
        )
        for key, _, value in (line.partition("=") for line in lines.splitlines()):
            if key == _PREFIX + name:
                os.environ[key] = value
    if value := os.environ.get(_PREFIX + name):
        return value
    reason = f"{_PREFIX}{name} is not set; scripts/test starts the local stack and sets it"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
