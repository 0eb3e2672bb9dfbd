"""The Claude Code plugin and the Gemini CLI extension: what `init` writes, in their layouts.

`python -m scripts.reference` writes them.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

from rulewheel_app.agents import claude, gemini
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.installing.agent_setup import PROGRAMS_CURE
from rulewheel_app.installing.slash_command import command_text

_ROOT = Path(__file__).parents[1]
_MARKER = "Written by `python -m scripts.reference`. Do not edit."
_MISSING = (
    "Rulewheel is not installed, so no rule is enforced and no correction is noted. "
    + PROGRAMS_CURE.replace("`", "")
)


def plugin_files() -> dict[Path, str]:
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text())["project"]
    about = {key: project[key] for key in ("name", "version", "description")}
    server = {"mcpServers": {"rulewheel": {"command": "rulewheel", "args": ["mcp"]}}}
    owner = {"name": "Rulewheel"}
    documents = {
        ".claude-plugin/marketplace.json": {
            "name": about["name"],
            "description": about["description"],
            "owner": owner,
            "plugins": [about | {"source": "./plugins/claude"}],
        },
        "plugins/claude/.claude-plugin/plugin.json": about | {"author": owner} | server,
        "plugins/gemini/gemini-extension.json": about | server,
    }
    files = {}
    for agent in (claude.AGENT, gemini.AGENT):
        folder = f"plugins/{agent.name}"
        documents[f"{folder}/hooks/hooks.json"] = {"hooks": _hooks(agent)}
        files[f"{folder}/commands/{Path(agent.command_file).name}"] = command_text(agent, _MARKER)
    files |= {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}
    return {_ROOT / name: text for name, text in files.items()}


def _hooks(agent: HookedAgent) -> dict[str, Any]:
    def handler(command: str) -> dict[str, object]:
        return {"type": "command", "command": command, **agent.hook_fields}

    ours = handler(f"rulewheel-hook {agent.name} plugin; exit 0")
    hooks: dict[str, Any] = {
        event: [({"matcher": matcher} if matcher else {}) | {"hooks": [ours]}]
        for event, matcher in agent.events
    }
    # Apart from the hook, so that a shell which cannot read this line loses nothing else.
    notice = json.dumps({"systemMessage": _MISSING})
    hooks["SessionStart"][0]["hooks"].append(
        handler(f"command -v rulewheel-hook >/dev/null || echo '{notice}'")
    )
    return hooks
