"""A chat that `opencode export` wrote: one JSON object, which has `info` and `messages`."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.chat_messages import (
    Called,
    ChatPrompt,
    Message,
    Outcome,
    Said,
    blocks_of,
    call_of,
    object_at,
)
from rulewheel_app.agents.hook_messages import ToolCall, text_in
from rulewheel_app.local.private_files import Json

# Older releases print a line about their progress first.
EXPORT_START = re.compile(r'\s*(?:Exporting session[^{]*)?(?=\{\s*"info"\s*:\s*\{)')
_TOOLS = {"bash": "Bash", "write": "Write", "edit": "Edit", "read": "Read"}
_FIELDS = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "replaceAll": "replace_all",
}
_REJECTED = "The user rejected permission"
_FEEDBACK = "with the following feedback:"


class _OpenCode(HookedAgent):
    """It has no hook. Its calls are read as the tools that most agents share."""

    name, title = "opencode", "OpenCode"
    events = (("PreToolUse", None),)


AGENT = _OpenCode()


def read_export(export: Json) -> Iterator[Message]:
    """A message's place among the others stands for its line."""
    session, model = object_at(export, "info"), ""
    conversation, folder = text_in(session, "id"), text_in(session, "directory")
    is_subagent = bool(session.get("parentID"))
    for number, message in enumerate(blocks_of(export.get("messages")), 1):
        info, parts = object_at(message, "info"), blocks_of(message.get("parts"))
        time, model = _time(object_at(info, "time")), text_in(info, "modelID") or model
        # What the program adds, such as a mentioned file's text, is marked.
        texts = [p for p in parts if p.get("type") == "text" and not p.get("synthetic")]
        text = "\n\n".join(text_in(part, "text") for part in texts if not part.get("ignored"))
        typed = [(text_in(info, "id"), text)] if info.get("role") == "user" else []
        if info.get("role") == "assistant":
            yield Said(text)
        for part in (part for part in parts if part.get("type") == "tool"):
            state, id_ = object_at(part, "state"), text_in(part, "callID", "id")
            call = _call(text_in(part, "tool"), object_at(state, "input"))
            called = Called(AGENT, call, id_, time, folder, "", is_subagent, _outcome(state))
            called.printed(text_in(state, "output"))
            yield called
            if called.outcome == "rejected":
                typed.append((id_, text_in(state, "error").partition(_FEEDBACK)[2].strip()))
        for id_, words in typed:
            if words and not is_subagent:
                row = id_ or None
                yield ChatPrompt(number, conversation, words, time, row, row, AGENT.name, model)


def _call(tool: str, given: Json) -> ToolCall:
    fields = {_FIELDS.get(name, name): value for name, value in given.items()}
    call = call_of(AGENT, _TOOLS.get(tool, tool), fields)
    if patch := text_in(given, "patchText"):
        call.take_as_patch(patch)
    return call


def _outcome(state: Json) -> Outcome:
    if state.get("status") == "completed":
        return "failed" if object_at(state, "metadata").get("exit") else "passed"
    return "rejected" if _REJECTED in text_in(state, "error")[:100] else "blocked"


def _time(times: Json) -> datetime | None:
    try:
        return datetime.fromtimestamp(times["created"] / 1000, UTC)
    except (KeyError, TypeError, ValueError, OverflowError, OSError):
        return None
