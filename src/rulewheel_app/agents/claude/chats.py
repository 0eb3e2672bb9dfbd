"""Claude Code's transcripts."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rulewheel.language.typed_text import rejection_feedback
from rulewheel_app.agents.chat_messages import (
    ChatPrompt,
    Edited,
    Message,
    Ran,
    Said,
    blocks_of,
    object_at,
    text_of,
    time_of,
)
from rulewheel_app.agents.hook_messages import text_in
from rulewheel_app.local.private_files import Json

_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "planContent")
# The author of errors and other notices that Claude Code writes in the agent's name.
_NO_MODEL = "<synthetic>"
_SHELLS = frozenset({"Bash", "PowerShell"})
_EDITORS = frozenset({"Edit", "MultiEdit", "NotebookEdit", "Write"})
# Claude Code cuts a longer folder name there, and adds a hash.
_LONGEST_SLUG = 200


def files_near(home: str, roots: Sequence[Path]) -> Iterator[Path]:
    """A folder's name rules most out, so that other projects' chats are not even opened."""
    slugs = tuple(_slug(str(root)[:_LONGEST_SLUG]) for root in roots)
    for project in Path(home).glob("projects/*"):
        if _slug(project.name).startswith(slugs):
            yield from project.glob("*.jsonl")


def _slug(name: str) -> str:
    """Versions differ in which characters they turn into dashes."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


class ClaudeRows:
    def __init__(self) -> None:
        self._turn = ""
        self._calls: dict[str, Ran | Edited] = {}
        self._queued: deque[ChatPrompt] = deque()

    def started_in(self, row: Json) -> str:
        return text_in(row, "cwd")

    def recognizes(self, row: Json) -> bool:
        return "type" in row and not row.keys().isdisjoint(("sessionId", "leafUuid", "messageId"))

    def read(self, line: int, row: Json) -> Iterator[Message]:
        if row.get("isSidechain"):  # a subagent's user is the agent
            return
        message = object_at(row, "message")
        content = message.get("content")
        match row.get("type"):
            case "assistant" if message.get("model") != _NO_MODEL:
                yield from self._actions(content)
            case "user" if _is_a_persons(row):
                yield from self._prompts(line, row, content)
            case "queue-operation":
                yield from self._interjections(line, row)
            case "attachment":
                attached = object_at(row, "attachment")
                if attached.get("type") == "queued_command" and _is_a_persons(attached):
                    yield _prompt(line, row, text_of(attached.get("prompt")))

    def _actions(self, content: object) -> Iterator[Message]:
        for block in blocks_of(content):
            name, given = text_in(block, "name"), object_at(block, "input")
            if block.get("type") == "text":
                yield Said(text_in(block, "text"))
            elif name in _SHELLS or name in _EDITORS:
                path = text_in(given, "file_path", "notebook_path")
                call = Ran(text_in(given, "command")) if name in _SHELLS else Edited(path)
                self._calls[text_in(block, "id")] = call
                yield call

    def _prompts(self, line: int, row: Json, content: object) -> Iterator[Message]:
        results = [block for block in blocks_of(content) if block.get("type") == "tool_result"]
        if not results:
            # A fork writes its own `promptId` over all that it repeats.
            self._turn = text_in(row, "turnPromptId", "promptId", "uuid")
            yield self._in_turn(_prompt(line, row, text_of(content)))
        for result in results:
            call = self._calls.pop(text_in(result, "tool_use_id"), None)
            if result.get("is_error") and rejection_feedback(
                text := text_of(result.get("content"))
            ):
                if call:  # of several made at once, it need not be the last
                    yield call
                self._turn = self._turn or text_in(row, "promptId", "uuid")
                yield self._in_turn(_prompt(line, row, text))

    def _in_turn(self, prompt: ChatPrompt) -> ChatPrompt:
        return replace(prompt, turn=self._turn or None)

    def _interjections(self, line: int, row: Json) -> Iterator[ChatPrompt]:
        """What is typed while the agent works may reach it mid-turn, with no row of its own."""
        operation = row.get("operation")
        if operation == "enqueue":
            self._queued.append(_prompt(line, row, text_of(row.get("content"))))
        elif operation == "popAll":
            self._queued.clear()
        elif operation in ("dequeue", "remove") and self._queued:
            prompt = self._queued.popleft()
            if operation == "remove":
                yield prompt


def _is_a_persons(row: Json) -> bool:
    origin = object_at(row, "origin").get("kind", "human")
    return origin == "human" and not any(row.get(name) for name in _NOT_TYPED)


def _prompt(line: int, row: Json, text: str) -> ChatPrompt:
    time = time_of(text_in(row, "timestamp"))
    return ChatPrompt(line, text_in(row, "sessionId"), text, time, row=text_in(row, "uuid") or None)
