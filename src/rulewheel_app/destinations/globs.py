"""A scope, which is written as in .gitignore, as the plain globs that other tools take."""

import re
from collections.abc import Sequence

from rulewheel.checks.written_scope import as_meant

_PIECE = re.compile(r"\\(.)|\[!?(?:a-z|A-Z|0-9|\w)+\]|[^\w./*?@+()!-]", re.DOTALL)


def globs_in(scope: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those that include, and those that exclude."""
    parts = as_meant(scope)
    included = [glob for part in parts if part[0] != "!" for glob in _plain(part)]
    excluded = [glob for part in parts if part[0] == "!" for glob in _plain(part[1:])]
    return list(dict.fromkeys(included)), list(dict.fromkeys(excluded))


def _plain(part: str) -> list[str]:
    name = part.strip().rstrip("/")
    if not name or name.startswith("#"):
        return []
    glob = _PIECE.sub(_portable, name.lstrip("/") if "/" in name else f"**/{name}")
    if part.rstrip().endswith("/"):
        return [f"{glob}/**"]
    # `*.py` means files. Any plain name may be a folder's, as `app.v2` is.
    is_files = re.search(r"\*\*(?:/\*)?$|\*[^/]*\.[^/]*$", glob)
    return [glob] if is_files else [glob, f"{glob}/**"]


def _portable(piece: re.Match[str]) -> str:
    """Any one character stands in for those that would end a list, a line or a YAML value."""
    if piece[1]:
        return {"[": "[[]", "]": "]"}.get(piece[1], "?")  # not every tool knows the backslash
    return piece[0] if len(piece[0]) > 1 else "?"
