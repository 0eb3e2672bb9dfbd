"""Ids that come from content, so that the same input gets the same id anywhere."""

import hashlib
import json


def content_id(*parts: object) -> str:
    """Hash JSON values to 16 hex digits."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
