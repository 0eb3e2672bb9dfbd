"""Claude Code."""

from __future__ import annotations

import json
import os
import re

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.hook_messages import HookPayload
from rulewheel_app.local.private_files import Json, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    from rulewheel_app.agents.chat_messages import ChatRows
    from rulewheel_app.agents.headless import Launch, Reply, Scratch
    from rulewheel_app.agents.permissions import Restriction

# An MCP tool may change any file, which must not pass for a person's correction.
_ACTS = "Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*"
_LOOKS = "Read|WebFetch|WebSearch|Agent|Task"
# The entry point of `claude -p`. The other SDKs carry editors, in which people do type.
SCRIPTED = "sdk-cli"
_READING = ("proposals list", "proposals show", "recurrence")


class Claude(HookedAgent):
    name, title = "claude", "Claude Code"
    signs = ("CLAUDE.md", ".claude")
    instruction_file = "CLAUDE.md"
    scoped_file = ".claude/rules/{}.md"
    follows_imports = True
    scope_field = "paths"
    other_files = ("CLAUDE.local.md",)
    takes_process_rules = True

    programs = ("claude",)
    runs_headless = True
    shell_variables = ("CLAUDECODE",)
    conversation_variable = "CLAUDE_CODE_SESSION_ID"
    start_variable = "CLAUDE_PROJECT_DIR"
    home_variable = "CLAUDE_CONFIG_DIR"
    protected_files = ("settings.json", "settings.local.json")

    events = (
        ("SessionStart", None),
        ("SubagentStart", None),
        ("UserPromptSubmit", None),
        ("PreToolUse", f"{_ACTS}|{_LOOKS}"),
        ("PostToolUse", _ACTS),
        ("PostToolUseFailure", None),
        ("PostToolBatch", None),
        ("Stop", None),
        ("StopFailure", None),
        ("SessionEnd", None),
    )
    hooks_file, plain_json_in = ".claude/settings.json", "utf-8-sig"
    mcp_file = ".mcp.json"
    command_file = ".claude/commands/rulewheel.md"
    consent = "start a new conversation, and accept the MCP server when asked"

    shells = (*HookedAgent.shells, "Monitor")
    reports_interruptions = True
    task_notices = ("<task-notification>",)
    rejections = ("The user doesn't want to ", "Permission for this tool use was denied")
    refusals = ("Permission to use", "PreToolUse:", "Rulewheel")

    def is_scripted(self) -> bool:
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == SCRIPTED

    def scope_header(self, path: str, globs: list[str]) -> str:
        return f"paths: {json.dumps(globs, ensure_ascii=False)}"

    def chat_files(self, roots: Sequence[Path]) -> Iterable[Path]:
        from rulewheel_app.agents.claude.chats import files_near

        return files_near(self.home, roots)

    def chat_rows(self) -> ChatRows:
        from rulewheel_app.agents.claude.chats import ClaudeRows

        return ClaudeRows()

    def command_text(self, marker: str, description: str, steps: str) -> str:
        tools = ", ".join(f"Bash(rulewheel {words}:*)" for words in _READING)
        return (
            f"---\n# {marker}\ndescription: {description}\n"
            "argument-hint: list | show ID | approve ID | dismiss ID | recurrence | learn\n"
            f"allowed-tools: {tools}\ndisable-model-invocation: true\n---\n"
            f"The request: $ARGUMENTS\n\n{steps}"
        )

    def headless(self, scratch: Scratch, instructions: str) -> Launch:
        from rulewheel_app.agents.claude.headless import launch

        return launch(scratch, instructions)

    def reply_in(self, output: str) -> Reply | None:
        from rulewheel_app.agents.claude.headless import reply_in

        return reply_in(output)

    def hooks_turned_off(self, top: Path) -> str | None:
        from rulewheel_app.agents.claude.settings import hooks_turned_off

        return hooks_turned_off(str(top))

    def plugin_record(self) -> str | None:
        file = os.path.join(self.home, "settings.json")
        return file if re.search(rb'"rulewheel@[^"]+"\s*:\s*true', read_bytes(file)) else None

    def sender(self, fields: Json) -> str:
        # Its variable alone may be inherited, by a Claude Code that it started.
        if "timestamp" in fields and "COPILOT_CLI" in os.environ:
            return "copilot"
        return "cursor" if "cursor_version" in fields else self.name

    def ended_work(self, notice: str) -> Iterable[tuple[str, bool]]:
        for part in notice.split("<task-notification>"):
            if status := re.search(r"<status>(completed|failed|killed|stopped)<", part):
                failed = status[1] != "completed" or bool(re.search(r"exit code:? [1-9]", part))
                yield from (
                    (id_, failed) for id_ in re.findall(r"<(?:tool-use|task)-id>([^<]+)", part)
                )

    def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]:
        from rulewheel_app.agents.claude.settings import restrictions

        found = restrictions(self.home, folders, self.shells)
        if mode == "dontAsk":  # only then is the list of what is allowed all that runs
            return (("deny" if kind == "ask" else kind, pattern) for kind, pattern in found)
        return (each for each in found if each[0] != "only")

    def model_of(self, payload: HookPayload) -> str:
        """The transcript is read only between turns, so that no tool call waits for it."""
        if payload.stage not in ("prompt", "stop"):
            return payload.model.partition("[")[0]  # what follows is the size of its context
        from rulewheel_app.agents.claude.model import last_model_in

        return last_model_in(payload.transcript)

    def can_ask(self, payload: HookPayload) -> bool:
        return payload.permission_mode not in ("bypassPermissions", "dontAsk")


AGENT = Claude()
