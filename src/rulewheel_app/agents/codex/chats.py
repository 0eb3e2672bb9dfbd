"""Codex's rollouts."""

import json
import re
import shlex
from collections.abc import Iterator

from rulewheel_app.agents.chat_messages import (
    ChatPrompt,
    Edited,
    Message,
    Ran,
    Said,
    object_at,
    text_of,
    time_of,
)
from rulewheel_app.agents.hook_messages import text_in
from rulewheel_app.local.private_files import Json

_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
_SHELLS = frozenset({"exec_command", "shell", "shell_command", "container.exec"})


class CodexRows:
    def __init__(self) -> None:
        self._conversation = ""
        self._turn = ""
        self._is_subagent = False

    def started_in(self, row: Json) -> str:
        return text_in(object_at(row, "payload"), "cwd")

    def recognizes(self, row: Json) -> bool:
        return "type" in row and isinstance(row.get("payload"), dict)

    def read(self, line: int, row: Json) -> Iterator[Message]:
        payload = object_at(row, "payload")
        self._turn = text_in(payload, "turn_id") or self._turn
        match row.get("type"):
            case "session_meta":
                # An older fork repeats its parent's rows, this one included, after its own.
                self._conversation = text_in(payload, "id")
                self._is_subagent |= "subagent" in object_at(payload, "source")
            case "event_msg" if not self._is_subagent and (text := _typed(payload)):
                time = time_of(text_in(row, "timestamp"))
                yield ChatPrompt(line, self._conversation, text, time, self._turn or None)
            case "response_item":
                yield from _actions(payload)


def _typed(event: Json) -> str:
    """Only events tell a prompt from what Codex adds in the user's role."""
    item = object_at(event, "item")
    if event.get("type") == "item_completed" and item.get("type") == "UserMessage":
        return text_of(item.get("content"))
    is_plain = event.get("type") == "user_message" and event.get("kind") in (None, "plain")
    return text_in(event, "message") if is_plain else ""


def _actions(item: Json) -> Iterator[Message]:
    if item.get("role") == "assistant":
        yield Said(text_of(item.get("content")))
        return
    name, given = text_in(item, "name"), _arguments(item)
    is_shell = name in _SHELLS or item.get("type") == "local_shell_call"
    command = _command(given.get("cmd") or given.get("command")) if is_shell else ""
    patch = text_in(item, "input") or text_in(given, "input") or command
    if paths := _PATCHED.findall(patch):
        yield from map(Edited, paths)
    elif command:
        yield Ran(command)


def _arguments(item: Json) -> Json:
    try:
        given = json.loads(text_in(item, "arguments"))
    except (ValueError, RecursionError):
        return object_at(item, "action")
    return given if isinstance(given, dict) else {}


def _command(given: object) -> str:
    if not isinstance(given, list):
        return given if isinstance(given, str) else ""
    words = [str(word) for word in given]
    is_script = len(words) == 3 and words[1].lower() in ("-c", "-lc", "-command")
    return words[2] if is_script else shlex.join(words)
