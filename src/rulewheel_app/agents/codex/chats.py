"""Codex's rollouts."""

import json
import re
import shlex
from collections.abc import Iterator

from rulewheel_app.agents.chat_messages import (
    Called,
    ChatPrompt,
    Message,
    Outcome,
    Said,
    call_of,
    object_at,
    text_of,
    time_of,
)
from rulewheel_app.agents.codex import AGENT
from rulewheel_app.agents.hook_messages import ToolCall, text_in
from rulewheel_app.local.private_files import Json

_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
_SHELLS = frozenset({"exec_command", "shell", "shell_command", "container.exec"})
_EXIT = re.compile(r'(?m)^(?:Process exited with code|Exit code:) (-?\d+)|"exit_code": ?(-?\d+)')
_REJECTED = re.compile(r"[^\n]*(?:rejected|aborted) by user")


def outcome_of(output: str) -> Outcome:
    """From the text that a call gave back."""
    if code := _EXIT.search(output[:300]) or _EXIT.search(output[-100:]):
        return "passed" if (code[1] or code[2]) == "0" else "failed"
    if _REJECTED.match(output[:300]):
        return "rejected"
    return "blocked" if output.startswith("apply_patch verification failed") else "passed"


class CodexRows:
    def __init__(self) -> None:
        self._conversation = ""
        self._turn = self._model = self._answered_by = ""
        self._is_subagent = self._is_scripted = False
        self._folder = self._branch = ""
        self._calls: dict[str, Called] = {}

    def started_in(self, row: Json) -> str:
        return text_in(object_at(row, "payload"), "cwd")

    def recognizes(self, row: Json) -> bool:
        return "type" in row and isinstance(row.get("payload"), dict)

    def read(self, line: int, row: Json) -> Iterator[Message]:
        payload = object_at(row, "payload")
        self._turn = text_in(payload, "turn_id") or self._turn
        self._folder = self.started_in(row) or self._folder
        if row.get("type") == "turn_context":
            self._model = text_in(payload, "model")
        elif payload.get("role") == "assistant" or "call_id" in payload:
            self._answered_by = self._model
        self._note_result(payload)
        match row.get("type"):
            case "session_meta":
                # An older fork repeats its parent's rows, this one included, after its own.
                self._conversation = text_in(payload, "id")
                self._branch = text_in(object_at(payload, "git"), "branch")
                self._is_subagent |= "subagent" in object_at(payload, "source")
                self._is_scripted = payload.get("source") == "exec"
            case "event_msg" if self._is_scripted:
                pass
            case "event_msg" if not self._is_subagent and (text := _typed(payload)):
                time = time_of(text_in(row, "timestamp"))
                turn, model = self._turn or None, self._answered_by
                yield ChatPrompt(
                    line, self._conversation, text, time, turn, None, AGENT.name, model
                )
            case "response_item" if payload.get("role") == "assistant":
                yield Said(text_of(payload.get("content")))
            case "response_item" if call := _call(payload):
                id_, time = text_in(payload, "call_id"), time_of(text_in(row, "timestamp"))
                self._calls[id_] = Called(AGENT, call, id_, time, self._folder, self._branch)
                yield self._calls[id_]

    def _note_result(self, payload: Json) -> None:
        """An event has the status of a command that outlasts its first output."""
        item = object_at(payload, "item") or payload
        if called := self._calls.get(text_in(item, "call_id", "id")):
            if isinstance(code := item.get("exit_code"), int):
                called.outcome = "failed" if code else "passed"
            elif "output" in item and called.outcome == "passed":
                called.outcome = outcome_of(output := text_of(item["output"]))
                called.printed(output.partition("\nOutput:\n")[2] or output)


def _typed(event: Json) -> str:
    """Only events tell a prompt from what Codex adds in the user's role."""
    item = object_at(event, "item")
    if event.get("type") == "item_completed" and item.get("type") == "UserMessage":
        return text_of(item.get("content"))
    is_plain = event.get("type") == "user_message" and event.get("kind") in (None, "plain")
    return text_in(event, "message") if is_plain else ""


def _call(item: Json) -> ToolCall | None:
    """Under the name that a hook is given."""
    name, given = text_in(item, "name"), _arguments(item)
    is_shell = name in _SHELLS or item.get("type") == "local_shell_call"
    command = _command(given.get("cmd") or given.get("command")) if is_shell else ""
    patch = text_in(item, "input") or text_in(given, "input") or command
    folder = {"workdir": text_in(given, "workdir", "working_directory")}
    if _PATCHED.search(patch) and not command.startswith("cd "):
        return call_of(AGENT, "apply_patch", folder | {"command": patch})
    if command:
        return call_of(AGENT, "Bash", folder | {"command": command})
    return call_of(AGENT, name, given) if name else None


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
