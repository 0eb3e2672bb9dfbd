"""Which command rewrites and code fixes this person has approved or trusted.

A committed bundle may be a stranger's, so each is known by what it does, never by its rule's id.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rulewheel.ids import content_id
from rulewheel_app.local.private_files import read_json, write_json

if TYPE_CHECKING:
    from rulewheel_app.local.private_files import Json


def rewrite_digest(check: Json) -> str | None:
    """Of a check as a bundle has it. None if it would change nothing."""
    if check["kind"] == "command":
        return content_id("command", check["command"], check["rewrite"])
    shapes = [
        [s["language"], s["rule"], s.get("constraints", {}), s["fix"], s.get("imports", [])]
        for s in check.get("rules", ())
        if s.get("fix") is not None
    ]
    shapes += [
        [phrase["text"], phrase["fix"], phrase.get("within", "code")]
        for phrase in check.get("phrases", ())
        if phrase.get("fix") is not None
    ]
    return content_id("code", json.dumps(shapes, sort_keys=True)) if shapes else None


def trusted_digests(record: str, approved: Iterable[Json]) -> set[str | None]:
    """`approved` are the checks of this person's journal, or of their team's server."""
    return {None, *read_json(record).get("rewrites", ()), *map(rewrite_digest, approved)}


def trust_rewrites(record: str, checks: Iterable[Json]) -> None:
    digests = trusted_digests(record, checks)
    write_json(record, read_json(record) | {"rewrites": sorted(filter(None, digests))})
