"""Codex's transcript. Its payloads do not say whether a command failed, and this does."""

import json
import os
from contextlib import suppress

_TAIL_BYTES = 512 * 1024


def command_failed(transcript: str, call_id: str) -> bool | None:
    """None where the transcript does not say: its format is no contract."""
    with suppress(OSError, ValueError, TypeError, KeyError), open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        for row in reversed(stream.read().split(b"\n")):
            if b'"exit_code"' in row and call_id.encode() in row:
                item = json.loads(row)["payload"]["item"]
                if item["id"] == call_id:
                    return bool(item["exit_code"])
    return None
