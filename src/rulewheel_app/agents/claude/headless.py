"""Claude Code, asked one question."""

from rulewheel_app.agents.headless import Launch, Reply, Scratch, objects_in

_SENT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def launch(scratch: Scratch, instructions: str) -> Launch:
    arguments = ["--print", "--output-format", "json", "--no-session-persistence"]
    arguments += ["--tools", "", "--strict-mcp-config", "--disable-slash-commands"]
    arguments += ["--settings", scratch.file("settings.json", '{"disableAllHooks": true}')]
    arguments += ["--system-prompt-file", scratch.file("system.md", instructions)]
    return Launch(arguments, {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"})


def reply_in(output: str) -> Reply | None:
    for found in objects_in(output):
        if found.get("type") == "result":
            tokens = sum(found.get("usage", {}).get(name) or 0 for name in _SENT)
            return Reply(found.get("result") or "", tokens, bool(found.get("is_error")))
    return None
