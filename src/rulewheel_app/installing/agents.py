"""Each coding agent: how to find it, and which of its files get what.

Nothing here names a path of this machine, so the files work for whoever clones them.
"""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulewheel_app.hooks.events import HOOKED
from rulewheel_app.installing.json_parts import Hooks, JsonServer
from rulewheel_app.installing.parts import Part
from rulewheel_app.installing.slash_command import slash_command
from rulewheel_app.installing.toml_parts import TomlServer

PLAIN_JSON = "Take out any comment, trailing comma and byte order mark."
_SECONDS = 10
_FORWARDED = (
    "HOME PROJECT ACTOR EMBEDDER SERVER_URL SERVER_TOKEN DATABASE_URL KAFKA_SERVERS".split()
)


@dataclass(frozen=True)
class Agent:
    """The first of `files` holds the hooks. `consent` is what the agent needs of a person."""

    name: str
    title: str
    programs: Sequence[str]
    files: Mapping[str, Sequence[Part]]
    consent: str
    plain_json_in: str | None = None  # the one encoding that it reads, if it takes no comments

    @property
    def hooks_file(self) -> str:
        return next(iter(self.files))

    def why_unread(self, top: Path) -> str | None:
        """Why the agent will pass over its hooks' file, without a word."""
        try:
            if self.plain_json_in:
                json.loads((top / self.hooks_file).read_text(self.plain_json_in))
        except (ValueError, RecursionError):
            return f"{self.title} ignores {self.hooks_file}, which is not plain JSON in UTF-8"
        except OSError:  # then there is nothing to pass over
            pass
        return None

    def is_used(self, top: Path) -> bool:
        folders = (place / f".{self.name}" for place in (top, Path.home()))
        return any(map(Path.is_dir, folders)) or any(map(shutil.which, self.programs))


def _hooks(name: str, timeout: int = _SECONDS, flat: bool = False, **more: str) -> Hooks:
    # Agents take some exit codes for a refusal, among them those of a missing or broken program.
    # This form means the same to sh, fish and PowerShell.
    handler = {"command": f"rulewheel-hook {name}; exit 0", **more, "timeout": timeout}
    return Hooks(HOOKED[name], handler if flat else {"type": "command", **handler}, flat)


AGENTS = (
    Agent(
        "claude",
        "Claude Code",
        ["claude"],
        {
            ".claude/settings.json": [_hooks("claude")],
            ".mcp.json": [JsonServer(["mcp"])],
            ".claude/commands/rulewheel.md": [slash_command("claude")],
        },
        "start a new conversation, and accept the MCP server when asked",
        plain_json_in="utf-8-sig",
    ),
    Agent(
        "codex",
        "Codex",
        ["codex"],
        {
            ".codex/hooks.json": [_hooks("codex", commandWindows="rulewheel-hook codex")],
            ".codex/config.toml": [
                TomlServer(["XDG_DATA_HOME", *(f"RULEWHEEL_{name}" for name in _FORWARDED)])
            ],
            ".codex/skills/rulewheel/SKILL.md": [slash_command("codex")],
        },
        "trust the folder, then the hooks under /hooks, or it will not run them",
        plain_json_in="utf-8",
    ),
    Agent(
        "cursor",
        "Cursor",
        ["cursor", "cursor-agent"],
        {
            ".cursor/hooks.json": [_hooks("cursor", flat=True)],
            # Cursor does not promise to start a server in the project's folder.
            ".cursor/mcp.json": [JsonServer(["mcp", "--folder", "${workspaceFolder}"])],
            ".cursor/commands/rulewheel.md": [slash_command("cursor")],
        },
        "trust the workspace, and turn the MCP server on in the settings",
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        ["gemini"],
        {
            ".gemini/settings.json": [_hooks("gemini", _SECONDS * 1000), JsonServer(["mcp"])],
            ".gemini/commands/rulewheel.toml": [slash_command("gemini")],
        },
        "start a new conversation, and trust the folder and its hooks when asked",
    ),
)
