"""Cursor."""

from __future__ import annotations

import os

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.hook_messages import text_in, without_empty
from rulewheel_app.local.private_files import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from rulewheel_app.agents.hook_messages import Answer, HookPayload, Stage, ToolCall
    from rulewheel_app.agents.permissions import Restriction

# These older events are their own input.
_TOOL_OF_EVENT = {"beforeShellExecution": "Shell", "afterFileEdit": "MultiEdit"}


class Cursor(HookedAgent):
    name, title = "cursor", "Cursor"
    signs = (".cursor", ".cursorrules")
    scoped_file = ".cursor/rules/{}.mdc"
    scope_field, unscoped_field = "globs", "alwaysApply"
    other_files = (".cursorrules",)

    programs = ("cursor", "cursor-agent")
    shell_variables = ("CURSOR_AGENT",)
    start_variable = "CLAUDE_PROJECT_DIR"
    home_variable = "CURSOR_CONFIG_DIR"
    protected_files = ("hooks.json",)

    events = (
        ("sessionStart", None),
        ("beforeSubmitPrompt", None),
        ("preToolUse", None),
        ("postToolUse", None),
        ("postToolUseFailure", None),
        ("afterFileEdit", None),
        ("preCompact", None),
        ("afterAgentResponse", None),
        ("stop", None),
        ("sessionEnd", None),
    )
    hooks_file, flat_hooks = ".cursor/hooks.json", True
    # Cursor does not promise to start a server in the project's folder.
    mcp_file, mcp_arguments = ".cursor/mcp.json", ("mcp", "--folder", "${workspaceFolder}")
    command_file = ".cursor/commands/rulewheel.md"
    consent = "trust the workspace, and turn the MCP server on in the settings"

    stages: Mapping[str, Stage] = {
        **HookedAgent.stages,
        "beforesubmitprompt": "prompt",
        "beforeshellexecution": "before",
        "afterfileedit": "after",
        "afteragentresponse": "reply",
    }
    shells = (*HookedAgent.shells, "Shell")
    editors = (*HookedAgent.editors, "StrReplace")
    shows_notices = False  # only beside a refusal
    silence = "{}\n"  # it takes none for invalid JSON, and some versions then refuse the call

    def scope_header(self, path: str, globs: list[str]) -> str:
        # One of its readers keeps quotes, and the other is YAML, where no value starts with `*`.
        # The file's own path, put first, suits both.
        safe = globs if "/" in globs[0] and globs[0][0].isalnum() else [path, *globs]
        return f"description: Rules of this project\nglobs: {','.join(safe)}\nalwaysApply: false"

    def payload_in(self, fields: Json) -> HookPayload:
        if text_in(fields, "hook_event_name") == "afterAgentResponse":
            fields = fields | {"last_assistant_message": fields.get("text")}
        return super().payload_in(fields)

    def call_in(self, fields: Json) -> ToolCall:
        if tool := _TOOL_OF_EVENT.get(text_in(fields, "hook_event_name")):
            fields = fields | {"tool_name": tool, "tool_input": fields}
        return super().call_in(fields)

    def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]:
        from rulewheel_app.agents.permissions import restrictions_in, settings_in

        files = (os.path.join(folder, ".cursor", "cli.json") for folder in folders)
        for file in (os.path.join(self.home, "cli-config.json"), *files):
            denied = settings_in(file).get("permissions", {}).get("deny", [])
            yield from restrictions_in("deny", denied, self.shells)

    def can_ask(self, payload: HookPayload) -> bool:
        return payload.event == "beforeShellExecution"

    def can_rewrite(self, payload: HookPayload) -> bool:
        return payload.event != "beforeShellExecution"

    def can_tell(self, payload: HookPayload) -> bool:
        return payload.event.lower() in ("sessionstart", "posttooluse")

    def worded(self, answer: Answer, payload: HookPayload) -> Json:
        if answer.hold:
            return {"followup_message": answer.reason}
        return without_empty(
            permission=answer.permission,
            agent_message=answer.reason,
            user_message=answer.reason or answer.question,
            updated_input=answer.input_for(payload.call),
            additional_context=answer.told,
        )


AGENT = Cursor()
