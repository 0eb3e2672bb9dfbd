"""Refusing a name, with the nearest one that would do."""

from collections.abc import Collection
from difflib import get_close_matches


def no_such(noun: str, name: object, known: Collection[str]) -> str:
    refusal = f"there is no {noun} {str(name)[:80]!r}"
    if near := get_close_matches(str(name).lower(), known, 1):
        return f"{refusal}; did you mean {near[0]}?"
    return f"{refusal}; choose from {', '.join(sorted(known))}" if known else refusal
