"""How two scopes lie to each other, judged from their globs alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from rulewheel.checks.scope import in_scope
from rulewheel.checks.written_scope import as_meant

Scope = tuple[str, ...]
_WILDCARD = re.compile(r"[*?\\]|\[.*\]")
# Stands for any name: no one's glob spells it out.
_ANY = "\u2063"


@lru_cache(maxsize=4096)
def may_overlap(one: Scope, other: Scope) -> bool:
    """False only where they plainly share no path."""
    return any(
        not (_apart(ours, theirs) or _shut_out(ours, other) or _shut_out(theirs, one))
        for ours, theirs in product(included(one), included(other))
    )


@lru_cache(maxsize=4096)
def lies_within(narrow: Scope, wide: Scope) -> bool:
    """True only where `wide` plainly holds every path of `narrow`."""
    paths = (path for glob in included(narrow) for path in _paths(glob))
    covered = all(in_scope(wide, path) for path in paths if in_scope(narrow, path))
    return covered and not any(may_overlap((hole,), narrow) for hole in excluded(wide))


def included(scope: Scope) -> list[str]:
    return [glob for glob in as_meant(scope) if not glob.startswith("!")] or ["**"]


def excluded(scope: Scope) -> list[str]:
    return [glob[1:] for glob in as_meant(scope) if glob.startswith("!") and glob[1:]]


def _apart(one: str, other: str) -> bool:
    starts = sorted((_start(one), _start(other)), key=len)
    endings = sorted((_extension(one), _extension(other)), key=len)
    return not (starts[1].startswith(starts[0]) and endings[1].endswith(endings[0]))


def _start(glob: str) -> str:
    """What each of its paths starts with."""
    if not _anchored(glob):
        return ""
    head, *rest = _WILDCARD.split(glob.strip("/"))
    return head if rest else f"{head}/"


def _extension(glob: str) -> str:
    """Of a glob such as `*.py`, which is taken to mean files and not folders."""
    found = re.search(r"\*[^/]*?(\.[\w.]+)$", glob)
    return found[1] if found else ""


def _shut_out(glob: str, scope: Scope) -> bool:
    holes = tuple(excluded(scope))
    if not holes or any(in_scope(scope, path) for path in _paths(glob)):
        return False
    # A later glob may let part of a hole back in.
    first = next(number for number, one in enumerate(scope) if one.startswith("!"))
    readmitted = any(not one.startswith("!") and not _apart(one, glob) for one in scope[first:])
    return not readmitted and all(in_scope(holes, path) for path in _paths(glob))


def _paths(glob: str) -> Iterator[str]:
    """Some that it matches, as unlike as they can be."""
    above = [""] if _anchored(glob) else ["", f"{_ANY}/"]
    below = [""] if _extension(glob) else ["", f"/{_ANY}"]
    for start, depth, end, pick in product(above, ("", f"{_ANY}/{_ANY}/"), below, (1, 2)):
        path = glob.strip("/").replace("**/", depth)
        path = re.sub(r"\[[!^][^]]+\]|\?", _ANY, re.sub(r"\*+", _ANY * 3, path))
        path = re.sub(r"(?<!\\)\[(?=(.))[^]]*?([^]])\]", rf"\{pick}", path)
        yield start + path.replace("\\", "") + (end or f"/{_ANY}" * glob.endswith("/"))


def _anchored(glob: str) -> bool:
    return "/" in glob.rstrip("/")
