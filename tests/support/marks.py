"""Marks for single cases of a test."""

import pytest


def long(*values: object) -> list[object]:
    """Cases that `scripts/test` leaves out unless it is given arguments."""
    return [pytest.param(value, marks=pytest.mark.long) for value in values]
