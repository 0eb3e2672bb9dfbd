"""The agents' payloads, read into one form."""

from __future__ import annotations

import os
import re

from rulewheel_app.local.private_files import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from rulewheel_app.local.private_files import Json

    Stage = Literal["start", "prompt", "before", "after", "batch", "stop", "end"]

_STAGES: dict[str, Stage] = {
    "sessionstart": "start",
    "userpromptsubmit": "prompt",
    "beforesubmitprompt": "prompt",
    "beforeagent": "prompt",
    "pretooluse": "before",
    "beforetool": "before",
    "beforeshellexecution": "before",
    "posttooluse": "after",
    "posttoolusefailure": "after",
    "aftertool": "after",
    "afterfileedit": "after",
    "posttoolbatch": "batch",
    "stop": "stop",
    "stopfailure": "stop",
    "afteragent": "stop",
    "sessionend": "end",
}
_SHELLS = ("Bash", "PowerShell", "Shell", "run_shell_command")
_EDITORS = ("Write", "Edit", "MultiEdit", "StrReplace", "write_file", "replace")
_READERS = ("Read", "read_file")
# Cursor's older events are their own input.
_TOOL_OF_EVENT = {"beforeShellExecution": "Shell", "afterFileEdit": "MultiEdit"}
# Codex applies such a command itself. With anything more in it, it is a command like any other.
_PATCH = (
    r"""\s*(?:cd (?P<folder>[\w./-]+|"[^"$`]*"|'[^']*') && )?"""
    r"""apply_patch <<['"](?P<end>\w+)['"]\n(?:(?!(?P=end)\n).*\n)*(?P=end)\s*"""
)
_EXIT_CODE = r'(?i)(?:^|\n)Exit code: (\d+)|^\{.*"exit_?Code": ?(\d+)'


def text_in(fields: Json, *names: str) -> str:
    """The first of these fields that holds text."""
    return next((v for name in names if (v := fields.get(name)) and isinstance(v, str)), "")


class ToolCall:
    """One use of a tool. It runs a `command`, applies a `patch`, or touches a `path`.

    `folder` is where the command or the patch runs, if that is not where the agent is.
    """

    def __init__(self, fields: Json) -> None:
        implied = _TOOL_OF_EVENT.get(text_in(fields, "hook_event_name"))
        given = fields if implied else fields.get("tool_input")
        self.tool = implied or text_in(fields, "tool_name") or "unknown"
        self.input: Json = given if isinstance(given, dict) else {}
        self.response: object = fields.get("tool_response", fields.get("tool_output"))
        self.interrupted = bool(fields.get("is_interrupt"))
        text = text_in(self.input, "command")
        by_shell = self.tool in _SHELLS and "*** Begin" in text and re.fullmatch(_PATCH, text)
        is_patch = self.tool == "apply_patch" or bool(by_shell)
        self.patch = text if is_patch else ""
        self.command = text if self.tool in _SHELLS and not is_patch else ""
        self.writes = is_patch or self.tool in _EDITORS
        self.changes_any_file = bool(self.command) or self.tool.lower().startswith(("mcp_", "mcp:"))
        self.folder = text_in(self.input, "dir_path", "working_directory", "workdir", "cwd")
        if by_shell and by_shell["folder"]:
            self.folder = os.path.join(self.folder, by_shell["folder"].strip("\"'"))
        named = text_in(self.input, "file_path", "path", "absolute_path")
        self.path = named if self.tool in _EDITORS + _READERS else ""
        # Gemini gives its calls no ids.
        self.id = text_in(fields, "tool_use_id") or checksum(self.tool, self.path)

    @property
    def reports_failure(self) -> bool:
        """For the agents that have no event for a failure."""
        response = self.response
        if isinstance(response, dict):
            if response.get("error"):
                return True
            response = response.get("llmContent")
        if not isinstance(response, str) or "xit" not in response:
            return False
        code = re.search(_EXIT_CODE, response)
        return code is not None and int(code[1] or code[2]) != 0


class HookPayload:
    """`stage` is None for an event that the hook has no use for."""

    def __init__(self, agent: str, fields: Json) -> None:
        # Cursor also runs the hooks in Claude's settings.
        self.agent = "cursor" if "cursor_version" in fields else agent
        self.event = text_in(fields, "hook_event_name")
        self.stage = _STAGES.get(self.event.lower())
        self.conversation = _name(text_in(fields, "conversation_id", "session_id")) or "unknown"
        # Gemini names no turns, and a prompt's time serves as well.
        self.turn = text_in(fields, "prompt_id", "turn_id", "generation_id", "timestamp") or None
        self.subagent = _name(text_in(fields, "agent_id"))
        self.transcript = text_in(fields, "transcript_path")
        self.permission_mode = text_in(fields, "permission_mode")
        self.prompt = text_in(fields, "prompt")
        self.reply = text_in(fields, "last_assistant_message", "prompt_response")
        self.lost_context = fields.get("source") in ("clear", "compact")
        self.failed = self.event.endswith("Failure") or fields.get("status") == "error"
        self.aborted = fields.get("status") == "aborted"
        self.call = ToolCall(fields)
        batch = fields.get("tool_calls")
        self.batch = (
            [ToolCall(c) for c in batch if isinstance(c, dict)] if type(batch) is list else []
        )
        roots = fields.get("workspace_roots")
        self._named = [text_in(fields, "cwd"), *map(str, roots if type(roots) is list else ())]
        self.folder = next(filter(os.path.isdir, map(_native, self._named)), "") or os.getcwd()

    def file(self, path: str) -> str:
        """The real path. A root that does not exist here stands for the hook's own folder."""
        path = _native(path)
        for root in filter(None, map(_native, self._named)):
            if path.startswith((f"{root}/", f"{root}\\")) and not os.path.isdir(root):
                path = path[len(root) + 1 :].replace("\\", "/")
        return os.path.realpath(os.path.join(self.folder, path))


def _native(path: str) -> str:
    """Cursor writes `/c:/p` on Windows."""
    return path[1:] if path[:1] + path[2:4] == "/:/" else path


def _name(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:200]
