"""Claude Code's transcripts."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rulewheel.language.typed_text import rejection_feedback
from rulewheel_app.agents.chat_messages import (
    Called,
    ChatPrompt,
    Message,
    Outcome,
    Said,
    blocks_of,
    call_of,
    object_at,
    text_of,
    time_of,
)
from rulewheel_app.agents.claude import AGENT, SCRIPTED
from rulewheel_app.agents.claude.model import NO_MODEL, model_in
from rulewheel_app.agents.hook_messages import text_in
from rulewheel_app.local.private_files import Json

_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "planContent")
_NEVER_RAN = ("<tool_use_error>", "Hook PreToolUse", *AGENT.refusals)
ERRORS = ("Exit code ", *AGENT.rejections, *_NEVER_RAN)  # how their texts start
# Claude Code cuts a longer folder name there, and adds a hash.
_LONGEST_SLUG = 200


def files_near(home: str, roots: Sequence[Path]) -> Iterator[Path]:
    """A folder's name rules most out, so that other projects' chats are not even opened."""
    slugs = tuple(_slug(str(root)[:_LONGEST_SLUG]) for root in roots)
    for project in Path(home).glob("projects/*"):
        if _slug(project.name).startswith(slugs):
            yield from project.glob("*.jsonl")


def outcome_of(result: str, is_error: bool) -> Outcome:
    """From the text that a call gave back."""
    if not is_error:
        return "running" if result.startswith("Command running in background") else "passed"
    if result.startswith(AGENT.rejections):
        return "rejected"
    if result.startswith(_NEVER_RAN):
        return "blocked"
    return "hidden" if "[Request interrupted by user" in result[:100] else "failed"


def _slug(name: str) -> str:
    """Versions differ in which characters they turn into dashes."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


class ClaudeRows:
    def __init__(self) -> None:
        self._turn = self._model = ""
        self._calls: dict[str, Called] = {}
        self._queued: deque[ChatPrompt] = deque()

    def started_in(self, row: Json) -> str:
        return text_in(row, "cwd")

    def recognizes(self, row: Json) -> bool:
        return "type" in row and not row.keys().isdisjoint(("sessionId", "leafUuid", "messageId"))

    def read(self, line: int, row: Json) -> Iterator[Message]:
        self._model = model_in(row) or self._model
        for message in self._read(line, row):
            if isinstance(message, ChatPrompt):
                yield replace(message, agent=AGENT.name, model=self._model)
            else:
                yield message

    def _read(self, line: int, row: Json) -> Iterator[Message]:
        message = object_at(row, "message")
        content = message.get("content")
        if row.get("type") == "progress":  # it may pass on a subagent's row
            inner = object_at(object_at(row, "data"), "message")
            yield from self.read(
                line, row | {"type": ""} | inner | {"isSidechain": True, "data": 0}
            )
            return
        self._note_results(row, content)
        if row.get("isSidechain"):  # a subagent's user is the agent
            yield from (each for each in self._actions(row, content) if isinstance(each, Called))
            return
        match row.get("type"):
            case "assistant" if message.get("model") != NO_MODEL:
                yield from self._actions(row, content)
            case "user" if _is_a_persons(row):
                yield from self._prompts(line, row, content)
            case "queue-operation":
                yield from self._interjections(line, row)
            case "attachment":
                attached = object_at(row, "attachment")
                if attached.get("type") == "queued_command" and _is_a_persons(attached):
                    yield _prompt(line, row, text_of(attached.get("prompt")))

    def _actions(self, row: Json, content: object) -> Iterator[Message]:
        for block in blocks_of(content):
            if block.get("type") == "text":
                yield Said(text_in(block, "text"))
            elif name := text_in(block, "name"):
                called = self._calls[text_in(block, "id")] = Called(
                    AGENT,
                    call_of(AGENT, name, object_at(block, "input")),
                    text_in(block, "id"),
                    time_of(text_in(row, "timestamp")),
                    text_in(row, "cwd"),
                    text_in(row, "gitBranch"),
                    by_subagent=bool(row.get("isSidechain")),
                )
                yield called

    def _note_results(self, row: Json, content: object) -> None:
        details = object_at(row, "toolUseResult")
        for block in blocks_of(content):
            if "tool_use_id" in block and (
                called := self._calls.get(text_in(block, "tool_use_id"))
            ):
                text = text_of(block.get("content"))
                called.outcome = outcome_of(text, bool(block.get("is_error")))
                called.printed(text)
                called.creates = text.startswith("File created successfully")
                called.original = text_in(details, "originalFile") or None
                if task := text_in(details, "backgroundTaskId"):
                    self._calls[task], called.outcome = called, "running"
        queued = row.get("content") or object_at(row, "attachment").get("prompt")
        if (notice := text_of(queued or content).lstrip()).startswith(AGENT.task_notices):
            for id_, failed in AGENT.ended_work(notice):
                if (called := self._calls.get(id_)) and called.outcome == "running":
                    called.outcome = "failed" if failed else "passed"

    def _prompts(self, line: int, row: Json, content: object) -> Iterator[Message]:
        results = [block for block in blocks_of(content) if block.get("type") == "tool_result"]
        if not results:
            # A fork writes its own `promptId` over all that it repeats.
            self._turn = text_in(row, "turnPromptId", "promptId", "uuid")
            yield self._in_turn(_prompt(line, row, text_of(content)))
        for result in results:
            call = self._calls.get(text_in(result, "tool_use_id"))
            if call and call.outcome != "running":
                del self._calls[text_in(result, "tool_use_id")]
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
    is_sent = row.get("entrypoint") == SCRIPTED or row.get("promptSource") == "system"
    return origin == "human" and not is_sent and not any(row.get(name) for name in _NOT_TYPED)


def _prompt(line: int, row: Json, text: str) -> ChatPrompt:
    time = time_of(text_in(row, "timestamp"))
    return ChatPrompt(line, text_in(row, "sessionId"), text, time, row=text_in(row, "uuid") or None)
