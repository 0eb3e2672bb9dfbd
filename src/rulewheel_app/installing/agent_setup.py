"""Which of an agent's files get what, and whether the agent will read them.

Nothing here names a path of this machine, so the files work for whoever clones them.
"""

import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.installing.json_parts import Hooks, JsonServer
from rulewheel_app.installing.parts import Part
from rulewheel_app.installing.slash_command import slash_command
from rulewheel_app.installing.toml_parts import TomlServer

PLAIN_JSON = "Take out any comment, trailing comma and byte order mark."
_SETTINGS = "HOME PROJECT ACTOR EMBEDDER SERVER_URL SERVER_TOKEN DATABASE_URL KAFKA_SERVERS"
_FORWARDED = ["XDG_DATA_HOME", *(f"RULEWHEEL_{name}" for name in _SETTINGS.split())]
_SECRETS = (
    "SERVER_TOKEN DATABASE_URL KAFKA_PASSWORD SEARCH_PASSWORD SEARCH_API_KEY GRAPH_PASSWORD "
    "EMBEDDER_KEY MODEL_KEY"
)
PROGRAMS_CURE = "Install Rulewheel for your user, as with `uv tool install` or `pipx install`."
_PROGRAMS = ("rulewheel", "rulewheel-hook")


def files_of(agent: HookedAgent) -> dict[str, list[Part]]:
    is_toml = agent.mcp_file.endswith(".toml")
    secrets = [f"RULEWHEEL_{name}" for name in _SECRETS.split() if agent.mcp_hides_secrets]
    server: Part = TomlServer(_FORWARDED) if is_toml else JsonServer(agent.mcp_arguments, secrets)
    files: dict[str, list[Part]] = {}
    files[agent.hooks_file] = [_hooks(agent, agent.name)]
    files.setdefault(agent.mcp_file, []).append(server)
    return files | {agent.command_file: [slash_command(agent)]}


def user_files_of(agent: HookedAgent) -> dict[str, list[Part]]:
    """From the folder above its home. The hook names its origin, so that only one answers."""
    return {
        f"{Path(agent.home).name}/{agent.user_hooks_file}": [_hooks(agent, f"{agent.name} user")]
    }


def _hooks(agent: HookedAgent, arguments: str) -> Hooks:
    # Agents take some exit codes for a refusal, among them those of a missing or broken program.
    # This form means the same to sh, fish and PowerShell.
    handler = {"command": f"rulewheel-hook {arguments}; exit 0", **agent.hook_fields}
    handler = handler if agent.flat_hooks else {"type": "command", **handler}
    return Hooks(agent.events, handler, agent.flat_hooks)


def why_unread(agent: HookedAgent, top: Path, file: str = "") -> str | None:
    """Why the agent will pass over its hooks' file, without a word."""
    try:
        if agent.plain_json_in:
            json.loads((top / (file or agent.hooks_file)).read_text(agent.plain_json_in))
    except (ValueError, RecursionError):
        return f"{agent.title} ignores {file or agent.hooks_file}, which is not plain JSON in UTF-8"
    except OSError:  # then there is nothing to pass over
        pass
    return None


def is_used(agent: HookedAgent, top: Path) -> bool:
    folders = (place / f".{agent.name}" for place in (top, Path.home()))
    return any(map(Path.is_dir, folders)) or any(map(shutil.which, agent.programs))


class Trouble(NamedTuple):
    """It is not `certain` where an agent started from this shell would find them."""

    cause: str
    certain: bool


def trouble_with_programs() -> Trouble | None:
    """Why an agent might not find the programs that its settings name."""
    for name in _PROGRAMS:
        if not shutil.which(name):
            return Trouble(f"`{name}` is not on the PATH, so no agent can run it", True)
    lasting = [f for f in os.get_exec_path() if not (Path(f).parent / "pyvenv.cfg").exists()]
    if all(shutil.which(name, path=os.pathsep.join(lasting)) for name in _PROGRAMS):
        return None
    return Trouble("Only an agent started in this virtual environment will find Rulewheel", False)
