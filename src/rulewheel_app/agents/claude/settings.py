"""Claude Code's settings files and flags."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress

from rulewheel_app.agents.launch_flags import launch_flags
from rulewheel_app.agents.permissions import UNREADABLE, restrictions_in, settings_in
from rulewheel_app.local.private_files import files_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from rulewheel_app.agents.permissions import Restriction

_MANAGED = (
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    r"C:\Program Files\ClaudeCode",
)


def hooks_turned_off(top: str) -> str | None:
    """The first file that sets it decides."""
    user = os.path.expanduser("~")
    for folder, name in ((top, "settings.local"), (top, "settings"), (user, "settings")):
        file = os.path.join(folder, ".claude", f"{name}.json")
        with suppress(*UNREADABLE, RecursionError):
            if (setting := settings_in(file).get("disableAllHooks")) is not None:
                return f"{file} sets disableAllHooks" if setting is True else None
    return None


def restrictions(own: str, folders: list[str], shells: Sequence[str]) -> Iterator[Restriction]:
    started_in = filter(None, [os.environ.get("CLAUDE_PROJECT_DIR")])
    places = [own, *(os.path.join(folder, ".claude") for folder in (*folders, *started_in))]
    files = [
        os.path.join(p, name) for p in places for name in ("settings.json", "settings.local.json")
    ]
    files.append(os.path.join(own, "remote-settings.json"))
    for managed in _MANAGED:
        files.append(os.path.join(managed, "managed-settings.json"))
        files += files_in(os.path.join(managed, "managed-settings.d"))
    documents = list(map(settings_in, files))
    yield "only", "(?!)"  # the list counts even when it is empty
    for flag, value in launch_flags():
        tools = re.findall(r"[\w*]+(?:\([^)]*\))?", value)
        if flag in ("--disallowedTools", "--disallowed-tools"):
            yield from restrictions_in("deny", tools, shells)
        elif flag in ("--allowedTools", "--allowed-tools"):
            yield from restrictions_in("only", tools, shells)
        elif flag == "--settings":
            file = os.path.join(os.environ["CLAUDE_PROJECT_DIR"], value)
            documents.append(json.loads(value) if value.startswith("{") else settings_in(file))
    for document in documents:
        permissions = document.get("permissions", {})
        yield from restrictions_in("deny", permissions.get("deny", ()), shells)
        yield from restrictions_in("ask", permissions.get("ask", ()), shells)
        yield from restrictions_in("only", permissions.get("allow", ()), shells)
