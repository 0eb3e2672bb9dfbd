"""Recognising a text in a redacted copy of it, whichever release chose what to redact."""

import re

from rulewheel.text.redaction.values import REDACTED, is_reference


def is_masked_copy(copy: object, original: object) -> bool:
    """Of JSON values: they differ only where the copy says REDACTED."""
    if isinstance(copy, dict) and isinstance(original, dict):
        return copy.keys() == original.keys() and all(
            is_masked_copy(copy[name], original[name]) for name in copy
        )
    if isinstance(copy, list | tuple) and isinstance(original, list | tuple):
        return len(copy) == len(original) and all(map(is_masked_copy, copy, original))
    if isinstance(copy, str) and isinstance(original, str) and REDACTED in copy:
        lines = copy.split("\n"), original.split("\n")
        return len(lines[0]) == len(lines[1]) and all(map(_is_masked_line, *lines))
    return copy == original


def _is_masked_line(copy: str, original: str) -> bool:
    first, *pieces = copy.split(REDACTED)
    if not pieces or not original.startswith(first):
        return copy == original
    at = len(first)
    for number, piece in enumerate(pieces, 1):
        is_last = number == len(pieces)
        end = len(original) - len(piece) if is_last else original.find(piece, at + 1)
        if end <= at or not original.startswith(piece, end):
            return False
        if not _may_be_masked(original[at:end], is_quoted=original.endswith(('"', "'"), 0, at)):
            return False
        at = end + len(piece)
    return True


def _may_be_masked(value: str, is_quoted: bool) -> bool:
    """One value. More words, or a reference in a secret's place, make another text."""
    if re.search(r"""\s.*["']|["'].*\s""" if is_quoted else r"\s", value[:4096]):
        return False
    return REDACTED in value or value.isdigit() or not is_reference(value, is_bare=not is_quoted)
