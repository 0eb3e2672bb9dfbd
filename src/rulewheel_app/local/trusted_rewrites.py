"""Which command rewrites and code fixes this person has approved or trusted.

A committed bundle may be a stranger's, so each is known by what it does, never by its rule's id.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

from rulewheel.ids import content_id
from rulewheel_app.local.private_files import read_json, write_json

if TYPE_CHECKING:
    from rulewheel.checks.kinds.protocol import Check


def rewrite_digest(check: Check) -> str | None:
    """None if it would change nothing."""
    return content_id(json.dumps(asdict(check), sort_keys=True)) if check.replacements else None


def trusted_digests(record: str, approved: Iterable[Check]) -> set[str | None]:
    """`approved` are the checks of this person's journal, or of their team's server."""
    return {None, *read_json(record).get("rewrites", ()), *map(rewrite_digest, approved)}


def trust_rewrites(record: str, checks: Iterable[Check]) -> None:
    digests = trusted_digests(record, checks)
    write_json(record, read_json(record) | {"rewrites": sorted(filter(None, digests))})
