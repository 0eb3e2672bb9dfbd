"""GitHub Copilot: the instruction files of all its forms, and the hooks of its CLI."""

from __future__ import annotations

import json
import os
import re
import time

from rulewheel_app.agents.agent import HookedAgent, skill_text
from rulewheel_app.agents.hook_messages import HookPayload, ToolCall, text_in, without_empty
from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from rulewheel_app.agents.hook_messages import Answer
    from rulewheel_app.agents.permissions import Restriction

_USUAL_NAMES = {"file_text": "content", "old_str": "old_string", "new_str": "new_string"}
_ENDED = r"<shellId: (\S+) completed with exit code (-?\d+)>\s*$"
_RUNNING = r"<command [^<>]*shellId: ([^\s>]+)[^<>]*>\s*$"
_TAIL_BYTES = 128 * 1024
_WAITS_FOR_THE_TRANSCRIPT, _SECONDS_A_WAIT = 25, 0.02


class Copilot(HookedAgent):
    name, title = "copilot", "Copilot CLI"
    instruction_file = ".github/copilot-instructions.md"
    signs = (instruction_file, ".github/instructions")
    scoped_file = ".github/instructions/{}.instructions.md"
    scope_field = "applyTo"

    programs = ("copilot",)
    shell_variables = ("COPILOT_CLI",)
    conversation_variable = "COPILOT_AGENT_SESSION_ID"
    start_variable = "COPILOT_PROJECT_DIR"
    home_variable = "COPILOT_HOME"
    protected_files = ("config.json", "settings.json")
    protected_paths = (
        "hooks/rulewheel.json",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
    )

    # Under these names it sends nearly Claude Code's payloads.
    events = (
        ("SessionStart", None),
        ("SubagentStart", None),
        ("UserPromptSubmit", None),
        ("PreToolUse", None),
        ("PostToolUse", None),
        ("PostToolUseFailure", None),
        ("PreCompact", None),
        ("Stop", None),
        ("SessionEnd", None),
    )
    hooks_file, flat_hooks = ".github/hooks/rulewheel.json", True
    hook_fields: Mapping[str, object] = {"type": "command", "timeoutSec": 10}
    mcp_file = ".github/mcp.json"
    command_file = ".github/skills/rulewheel/SKILL.md"
    consent = "start a new conversation, and trust the folder when asked"

    task_notices = ("<system_notification>",)
    waiters = ("read_bash", "read_powershell")
    shows_notices = False

    def scope_header(self, path: str, globs: list[str]) -> str:
        return f"applyTo: {json.dumps(','.join(globs), ensure_ascii=False)}"

    def command_text(self, marker: str, description: str, steps: str) -> str:
        return skill_text(marker, description, steps)

    def payload_in(self, fields: Json) -> HookPayload:
        """A subagent has a session of its own, and its start comes with no event's name."""
        if "agentName" in fields and "agent_id" in fields:
            fields = {"hook_event_name": "SubagentStart"} | fields
        parent = without_empty(session_id=text_in(fields, "parent_agent_id"))
        return super().payload_in(fields | parent)

    def call_in(self, fields: Json) -> ToolCall:
        given, tool = fields.get("tool_input"), text_in(fields, "tool_name")
        own = given if isinstance(given, dict) else {}
        if tool == "Edit" and own.get("command") == "view":  # one editor has several commands
            tool = "Read"
        elif "-" in tool:
            tool = "mcp__{}__{}".format(*tool.rsplit("-", 1))
        # An insertion has a `new_str` too, but replaces nothing.
        usual = {} if "insert_line" in own else {_USUAL_NAMES.get(k, k): v for k, v in own.items()}
        response = _response(fields.get("tool_result"), tool in (*self.shells, *self.waiters))
        said = {"tool_name": tool, "tool_input": own | usual, "tool_response": response}
        call = super().call_in(fields | said)
        patch = given if isinstance(given, str) else text_in(own, "input", "patch")
        if call.writes and "*** Begin Patch" in patch:
            call.take_as_patch(patch)
        # Calls have no ids, and a command's description outlasts its rewriting.
        call.id = checksum(tool, *call.changed_paths, text_in(own, "description"))
        return call

    def ended_work(self, notice: str) -> Iterable[tuple[str, bool]]:
        if ended := re.search(_ENDED, notice):
            return [(ended[1], ended[2] != "0")]
        told = re.findall(r"\(shellId: (\S+)\) has (.*)", notice)
        return [(id_, not how.startswith("completed successfully")) for id_, how in told]

    def reply_of(self, payload: HookPayload) -> str:
        """Only the transcript has it, which is written a moment late."""
        for _ in range(_WAITS_FOR_THE_TRANSCRIPT if os.path.isfile(payload.transcript) else 0):
            if (reply := _final_reply(payload.transcript)) is not None:
                return reply
            time.sleep(_SECONDS_A_WAIT)
        return ""

    def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]:
        from rulewheel_app.agents.launch_flags import launch_flags
        from rulewheel_app.agents.permissions import restrictions_in

        for flag, value in launch_flags():
            if flag == "--deny-tool":
                yield from restrictions_in("deny", re.findall(r"\w+(?:\(.*?\))?", value), ["shell"])

    def can_ask(self, payload: HookPayload) -> bool:
        return True

    def worded(self, answer: Answer, payload: HookPayload) -> Json:
        if answer.hold:
            return {"decision": "block", "reason": answer.reason}
        return without_empty(
            permissionDecision=answer.permission,
            permissionDecisionReason=answer.reason or answer.question,
            modifiedArgs=answer.input_for(payload.call),
            additionalContext=answer.told,
        )


AGENT = Copilot()


def _response(result: object, of_a_shell: bool) -> Json:
    """A command that fails is a `success` to it: the exit code is the last line of the text."""
    result = result if isinstance(result, dict) else {}
    text = text_in(result, "text_result_for_llm")
    last = text[-500:] if of_a_shell else ""
    ended, running = re.search(_ENDED, last), re.search(_RUNNING, last)
    failed = ended[2] != "0" if ended else result.get("result_type") == "failure"
    return without_empty(stdout=text, error=failed, backgroundTaskId=running and running[1])


def _final_reply(transcript: str) -> str | None:
    """None until the transcript has come as far as the stop that is being judged."""
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        rows = stream.read().split(b"\n")[-2::-1]  # the last may be half written
    hooks = (row for row in rows if row.startswith((b'{"type":"hook.', b'{"type":"user.')))
    if not re.match(rb'\{"type":"hook.start".*"hookType":"agentStop"', next(hooks, b"")):
        return None
    said = (json.loads(row) for row in rows if row.startswith(b'{"type":"assistant.message"'))
    return next((text_in(row["data"], "content") for row in said), "")
