"""What `scripts/test` tells the tests about the local stack."""

import os

import pytest


def variable(name: str) -> str:
    """The value of a RULEWHEEL_TEST_* variable, named with or without that prefix.

    Skips the test when it is not set, except in CI, where that is a failure.
    """
    name = f"RULEWHEEL_TEST_{name.removeprefix('RULEWHEEL_TEST_')}"
    if value := os.environ.get(name):
        return value
    reason = f"{name} is not set; scripts/test starts the local stack and sets it"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
