"""Ids that come from content, so that the same input gets the same id anywhere."""

import hashlib
import json
from collections.abc import Iterable

from rulewheel.errors import NotFoundError, WrongCallError

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def content_id(*parts: object) -> str:
    """Hash JSON values to 16 hex digits."""
    return hashlib.sha256(_canonical(parts).encode()).hexdigest()[:16]


def id_among(ids: Iterable[str], prefix: str, noun: str, project: str) -> str:
    """An id may be shortened to any prefix that is unique."""
    if not (found := [id_ for id_ in ids if prefix and id_.startswith(prefix)]):
        raise NotFoundError(f"project {project} has no {noun} {prefix}")
    if len(found) > 1 and prefix not in found:
        raise WrongCallError(f"{prefix} fits several {noun}s: {', '.join(found[:6])}")
    return prefix if prefix in found else found[0]
