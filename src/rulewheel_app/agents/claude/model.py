"""Which model Claude Code runs on. Only the start of a conversation tells the hook."""

import json
import os

from rulewheel_app.local.private_files import Json

# The author of errors and other notices that Claude Code writes in the agent's name.
NO_MODEL = "<synthetic>"
_TAIL_BYTES = 64 * 1024


def model_in(row: Json) -> str:
    """Empty unless the row is an answer of the main agent."""
    message = row.get("message")
    if row.get("type") != "assistant" or row.get("isSidechain") or not isinstance(message, dict):
        return ""
    model = message.get("model")
    return model if isinstance(model, str) and model != NO_MODEL else ""


def last_model_in(transcript: str) -> str:
    if not os.path.isfile(transcript):
        return ""
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
            lines = file.read(_TAIL_BYTES).split(b"\n")
    except OSError:
        return ""
    for line in (line for line in reversed(lines) if b'"model"' in line):
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict) and (model := model_in(row)):
            return model
    return ""
