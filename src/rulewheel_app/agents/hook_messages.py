"""What the hook is sent and what it answers, in no agent's dialect.

A field is looked for under each of the names that agents give it.
"""

from __future__ import annotations

import os
import re

from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Literal

    Stage = Literal[
        "start", "subagent", "compact", "prompt", "before", "after", "batch", "reply", "stop", "end"
    ]

_MOST_CHARS = 9800  # the strictest agent cuts the context off at 10,000
_PATH_FIELDS = ("path", "file_path", "notebook_path", "source", "destination")
_OUTPUT_FIELDS = ("stdout", "stderr", "llmContent")
_READING = ("read", "get", "list", "search", "find", "view", "rulewheel")
_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_EXIT_CODE = r'(?i)(?:^|\n)Exit code: (\d+)|^\{.*"exit_?Code": ?(\d+)'


def text_in(fields: Json, *names: str) -> str:
    """The first of these fields that holds text."""
    return next((v for name in names if (v := fields.get(name)) and isinstance(v, str)), "")


def without_empty(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


class ToolCall:
    """One use of a tool. It runs a `command`, applies a `patch`, or touches a `path`.

    `folder` is where the command or the patch runs, if that is not where the agent is.
    """

    def __init__(
        self, fields: Json, shells: Sequence[str], editors: Sequence[str], readers: Sequence[str]
    ) -> None:
        given = fields.get("tool_input")
        self.tool = text_in(fields, "tool_name") or "unknown"
        self.input: Json = given if isinstance(given, dict) else {}
        self.response: object = fields.get("tool_response", fields.get("tool_output"))
        self.interrupted = bool(fields.get("is_interrupt"))
        self.text = text_in(self.input, "command")
        self.command = self.text if self.tool in shells else ""
        self.patch = ""
        self.writes = self.tool in editors
        self.folder = text_in(self.input, "dir_path", "working_directory", "workdir", "cwd")
        named = text_in(self.input, "file_path", "path", "absolute_path", "notebook_path")
        self.path = named if self.writes or self.tool in readers else ""
        self.id = text_in(fields, "tool_use_id") or checksum(self.tool, self.path)
        self._is_mcp = self.tool.lower().startswith(("mcp_", "mcp:"))
        self.changed_paths = [self.path] if self.writes else []
        only_reads = any(word in self.tool.lower() for word in _READING)
        if self.tool == "Delete" or (self._is_mcp and not only_reads):
            self.changed_paths = [path for n in _PATH_FIELDS if (path := text_in(self.input, n))]

    def take_as_patch(self, patch: str) -> None:
        self.patch, self.command, self.writes = patch, "", True
        headings = (line for line in patch.split("\n") if line.startswith(_HEADINGS))
        self.changed_paths = [line.partition(": ")[2].strip() for line in headings]

    @property
    def changes_any_file(self) -> bool:
        return bool(self.command) or self._is_mcp

    @property
    def sent_to_background(self) -> bool:
        asked = self.input.get("run_in_background") or self.input.get("is_background")
        return bool(asked or self.background_id or self.tool == "Monitor")

    @property
    def background_id(self) -> str:
        return text_in(self.response, "backgroundTaskId") if isinstance(self.response, dict) else ""

    @property
    def output(self) -> str:
        """What a command printed, where the agent says."""
        given = self.response
        parts = map(given.get, _OUTPUT_FIELDS) if isinstance(given, dict) else [given]
        return "\n".join(part for part in parts if isinstance(part, str))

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

    def __init__(
        self, fields: Json, stages: Mapping[str, Stage], call_in: Callable[[Json], ToolCall]
    ) -> None:
        self.event = text_in(fields, "hook_event_name")
        self.stage = stages.get(self.event.lower())
        self.conversation = _name(text_in(fields, "conversation_id", "session_id")) or "unknown"
        # Where turns have no names, a prompt's time serves as well.
        self.turn = text_in(fields, "prompt_id", "turn_id", "generation_id", "timestamp") or None
        self.subagent = _name(text_in(fields, "agent_id"))
        self.model = _name(text_in(fields, "model"))
        self.transcript = text_in(fields, "transcript_path")
        self.permission_mode = text_in(fields, "permission_mode")
        self.prompt = text_in(fields, "prompt")
        timers = fields.get("session_crons")
        self.timed_prompts = [
            text_in(one, "prompt")
            for one in (timers if type(timers) is list else ())
            if isinstance(one, dict)
        ]
        self.reply = text_in(fields, "last_assistant_message", "prompt_response")
        self.lost_context = fields.get("source") in ("clear", "compact")
        self.failed = self.event.endswith("Failure") or fields.get("status") == "error"
        self.refused = fields.get("failure_type") == "permission_denied"  # the call never ran
        self.aborted = fields.get("status") == "aborted"
        self.call = call_in(fields)
        batch = fields.get("tool_calls")
        self.batch = (
            [call_in(c) for c in batch if isinstance(c, dict)] if type(batch) is list else []
        )
        roots = fields.get("workspace_roots")
        self._named = [text_in(fields, "cwd"), *map(str, roots if type(roots) is list else ())]
        here = list(filter(os.path.isdir, map(_native, self._named)))
        # Where it is. There are several only in a workspace, for an event that is about no file.
        self.folders = self._narrowed(here) or [os.getcwd()]
        self.folder = self.folders[0]
        self.in_a_workspace = bool(self._named[2:])

    def _narrowed(self, folders: list[str]) -> list[str]:
        target = os.path.join(_native(self.call.path or self.call.folder), "")
        around = [each for each in folders if target.startswith(os.path.join(each, ""))]
        if around and self._named[2:]:
            return [max(around, key=len)]
        return folders[:1] if _native(self._named[0]) in folders else folders

    def file(self, path: str) -> str:
        """The real path. A root that does not exist here stands for the hook's own folder."""
        path = _native(path)
        for root in filter(None, map(_native, self._named)):
            if path.startswith((f"{root}/", f"{root}\\")) and not os.path.isdir(root):
                path = path[len(root) + 1 :].replace("\\", "/")
        return os.path.realpath(os.path.join(self.folder, path))


class Answer:
    """`context`, `denial` and `hold` are for the model; `notice` and `question` for the person."""

    def __init__(self) -> None:
        self.context: list[str] = []
        self.denial = self.hold = self.question = self.notice = self.command = ""

    @property
    def told(self) -> str:
        return "\n\n".join(self.context)[:_MOST_CHARS]

    @property
    def reason(self) -> str:
        return (self.denial or self.hold)[:_MOST_CHARS]

    @property
    def permission(self) -> str:
        return "deny" if self.denial else self.question and "ask"

    def deny(self, reason: str) -> None:
        """Beside any other reason."""
        self.denial, self.command = f"{self.denial}\n\n{reason}".strip(), ""

    def notify(self, notice: str) -> None:
        self.notice = f"{self.notice}\n{notice}".strip()

    def input_for(self, call: ToolCall) -> Json:
        return call.input | {"command": self.command} if self.command else {}


def _native(path: str) -> str:
    """On Windows a path may come as `/c:/p`."""
    return path[1:] if path[:1] + path[2:4] == "/:/" else path


def _name(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:200]
