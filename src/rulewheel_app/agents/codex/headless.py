"""Codex, asked one question. No one switch turns its tools off."""

import json
import os
import tomllib

from rulewheel_app.agents.headless import Launch, Reply, Scratch, objects_in
from rulewheel_app.local.private_files import read_bytes

_FEATURES = frozenset(
    "apps browser_use code_mode code_mode_only computer_use goals hooks image_generation memories "
    "multi_agent multi_agent_v2 plugins shell_snapshot shell_tool sleep_tool tool_suggest "
    "unbounded_connection_retries view_image".split()
)
_SETTINGS = (
    'web_search="disabled"',
    "notify=[]",
    "project_doc_max_bytes=1000000",
    "project_root_markers=[]",
    "agents.enabled=false",
    "skills.include_instructions=false",
    "tools.update_plan.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
)
# Its list of models gives each of them tools that no setting takes away.
_NO_TOOLS = {
    "apply_patch_tool_type": None,
    "tool_mode": None,
    "multi_agent_version": None,
    "supports_search_tool": False,
    "experimental_supported_tools": (),
}


def launch(scratch: Scratch, instructions: str, home: str) -> Launch:
    """The person's settings stay in use, since they say whose model this is."""
    # It refuses to switch off a feature that it does not have.
    features = _FEATURES.intersection(scratch.output_of(["features", "list"]).split())
    models = json.loads(scratch.output_of(["debug", "models"]))["models"]
    files = {
        "model_catalog_json": json.dumps({"models": [model | _NO_TOOLS for model in models]}),
        # Some models are sent this file twice, so the long text goes in the other.
        "model_instructions_file": "Follow the instructions from AGENTS.md. You have no tools.",
    }
    scratch.file("AGENTS.md", instructions)
    own = tomllib.loads(read_bytes(os.path.join(home, "config.toml")).decode("utf-8-sig"))
    servers = ",".join(f"{_quoted(name)}={{enabled=false}}" for name in own.get("mcp_servers", ()))
    settings = [*_SETTINGS, f"mcp_servers={{{servers}}}"]
    settings += (f"features.{name}=false" for name in sorted(features))
    settings += (f"{name}={_quoted(scratch.file(name, text))}" for name, text in files.items())
    options = ["--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]
    return Launch(["exec", *options, *(f"--config={each}" for each in settings), "-"])


def reply_in(output: str) -> Reply | None:
    text = ""
    for event in objects_in(output):
        match event:
            case {"item": {"type": "agent_message", "text": str(said)}}:
                text = said
            case {"type": "turn.completed"}:
                return Reply(text, event.get("usage", {}).get("input_tokens", 0))
            case {"type": "turn.failed", "error": {"message": str(reason)}}:
                return Reply(reason, failed=True)
    return None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
