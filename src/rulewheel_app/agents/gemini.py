"""Gemini CLI."""

from __future__ import annotations

import os

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.hook_messages import without_empty
from rulewheel_app.local.private_files import Json, files_in, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from rulewheel_app.agents.headless import Launch, Reply, Scratch
    from rulewheel_app.agents.hook_messages import Answer, HookPayload, Stage
    from rulewheel_app.agents.permissions import Restriction

_TOOLS = "run_shell_command|write_file|replace|read_file|mcp_.*"
_BARE = '{"hooksConfig": {"enabled": false}, "tools": {"core": []}}'
_ESCAPED = (
    "In this text, &lt; and &gt; stand for the less-than and greater-than signs. "
    "Type the signs themselves."
)
_MANAGED = (
    "/etc/gemini-cli",
    "/Library/Application Support/GeminiCli",
    r"C:\ProgramData\gemini-cli",
)


class Gemini(HookedAgent):
    name, title = "gemini", "Gemini CLI"
    signs = ("GEMINI.md", ".gemini")
    instruction_file = "GEMINI.md"
    follows_imports = True

    programs = ("gemini",)
    runs_headless = True
    shell_variables = ("GEMINI_CLI",)
    start_variable = "CLAUDE_PROJECT_DIR"
    protected_files = ("settings.json",)

    events = (
        ("SessionStart", None),
        ("BeforeAgent", None),
        ("BeforeTool", _TOOLS),
        ("AfterTool", _TOOLS),
        # As `auto` it comes before every request, whether or not anything is compressed.
        ("PreCompress", "manual"),
        ("AfterAgent", None),
        ("SessionEnd", None),
    )
    hooks_file = mcp_file = ".gemini/settings.json"
    hook_fields: Mapping[str, object] = {"timeout": 10_000}
    mcp_hides_secrets = True
    command_file = ".gemini/commands/rulewheel.toml"
    consent = "start a new conversation, and trust the folder and its hooks when asked"

    stages: Mapping[str, Stage] = {
        **HookedAgent.stages,
        "beforeagent": "prompt",
        "beforetool": "before",
        "aftertool": "after",
        "precompress": "compact",
        "afteragent": "stop",
    }
    shells = (*HookedAgent.shells, "run_shell_command", "ShellTool")
    editors = (*HookedAgent.editors, "write_file", "replace")
    readers = ("read_file",)
    asks_only = "In a terminal, on Linux"

    def command_text(self, marker: str, description: str, steps: str) -> str:
        prompt = f"The request: {{{{args}}}}\n\n{steps}"
        return f"# {marker}\ndescription = \"{description}\"\nprompt = '''\n{prompt}'''\n"

    def headless(self, scratch: Scratch, instructions: str) -> Launch:
        from rulewheel_app.agents.headless import Launch

        scratch.file(".gemini/settings.json", _BARE)
        variables = {
            "GEMINI_SYSTEM_MD": scratch.file(".gemini/system.md", instructions),
            # With --skip-trust instead, it runs, but without the folder's settings.
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        none = ["--extensions", "none", "--allowed-mcp-server-names", scratch.folder.name]
        return Launch(["--output-format", "json", *none, "--prompt", ""], variables)

    def reply_in(self, output: str) -> Reply | None:
        from rulewheel_app.agents.headless import Reply, objects_in

        for found in objects_in(output):
            match found:
                case {"error": {"message": str(reason)}}:
                    return Reply(reason, failed=True)
                case {"response": str(text)}:
                    models = found.get("stats", {}).get("models", {}).values()
                    return Reply(text, sum(model["tokens"]["prompt"] for model in models))
        return None

    def plugin_record(self) -> str | None:
        file = os.path.join(self.home, "extensions", "rulewheel", "gemini-extension.json")
        return file if os.path.exists(file) else None

    def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]:
        from rulewheel_app.agents.permissions import restrictions_in, settings_in

        own = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
        for place in (*(os.path.join(each, ".gemini") for each in (own, *folders)), *_MANAGED):
            settings = settings_in(os.path.join(place, "settings.json"))
            tools = settings.get("tools", {})
            excluded = [*tools.get("exclude", []), *settings.get("excludeTools", ())]
            yield from restrictions_in("deny", excluded, self.shells)
            yield from restrictions_in("only", tools.get("core") or (), self.shells)
            for file in files_in(os.path.join(place, "policies")):
                yield from self._policies(file) if file.endswith(".toml") else ()

    def _policies(self, file: str) -> Iterable[Restriction]:
        import tomllib

        from rulewheel_app.agents.permissions import listed, pattern_of

        for rule in tomllib.loads(read_bytes(file).decode("utf-8-sig")).get("rule", ()):
            tools, starts = (listed(rule.get(name, "*")) for name in ("toolName", "commandPrefix"))
            if rule.get("decision") != "allow" and not {*self.shells, "*"}.isdisjoint(tools):
                regex = rule.get("commandRegex")
                for pattern in [regex.lstrip("^")] if regex else map(pattern_of, starts):
                    yield "ask" if rule.get("decision") == "ask_user" else "deny", pattern

    def can_ask(self, payload: HookPayload) -> bool:
        """With nobody to answer, it waits for ever. So it asks only where someone surely is."""
        from rulewheel_app.agents.launch_flags import is_in_a_terminal, launch_arguments

        flags = {argument.partition("=")[0] for argument in launch_arguments()}
        in_ci = "true" in map(os.environ.get, ("CI", "GITHUB_ACTIONS"))
        return not in_ci and flags.isdisjoint(("-p", "--prompt")) and is_in_a_terminal()

    def can_tell(self, payload: HookPayload) -> bool:
        if payload.stage == "start":
            return not payload.lost_context  # after `/clear` it drops the answer
        return payload.stage in ("prompt", "after")

    def worded(self, answer: Answer, payload: HookPayload) -> Json:
        if "<" in answer.told or ">" in answer.told:  # it escapes them
            answer.context.insert(0, _ESCAPED)
        reason = answer.reason or answer.question
        decided = without_empty(
            decision="deny" if answer.reason else answer.permission, reason=reason
        )
        if answer.permission == "ask":  # it shows the person only this
            decided["systemMessage"] = answer.question
        return super().worded(answer, payload) | decided

    def decision(self, answer: Answer, payload: HookPayload) -> Json:
        return without_empty(tool_input=answer.input_for(payload.call))


AGENT = Gemini()
