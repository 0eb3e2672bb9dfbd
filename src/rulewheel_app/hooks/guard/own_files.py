"""The files that hold the rules, their settings, their record and the hooks."""

from __future__ import annotations

import os

_HOOK_SETTINGS = {
    ".claude": ("settings.json", "settings.local.json"),
    ".codex": ("hooks.json", "config.toml"),
    ".cursor": ("hooks.json",),
    ".gemini": ("settings.json",),
}
_MOVED_BY = {"CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex"}
SIGNS = ("rulewheel", *_HOOK_SETTINGS, *(name.lower() for name in _MOVED_BY))


class OwnFiles:
    """`home` is Rulewheel's, and `top` the repository's."""

    def __init__(self, home: str, top: str) -> None:
        home = os.path.join(os.path.realpath(home), "")
        self._home = "\0" if os.path.join(top, "").startswith(home) else home

    def named_by(self, path: str, folder: str) -> str | None:
        """What to call the file or folder, if it is one of them. A link counts by either name."""
        whole = os.path.join(folder, os.path.expanduser(path).replace("\0", ""))
        return self._name(os.path.normpath(whole)) or self._name(os.path.realpath(whole))

    def _name(self, file: str) -> str | None:
        if os.path.join(file, "").startswith(self._home):
            return "Rulewheel's own data"
        parts = file.replace("\\", "/").lower().split("/")
        parent, name = ["", *parts][-2:]
        for variable, usual in _MOVED_BY.items():
            parent = usual if os.environ.get(variable) == os.path.dirname(file) else parent
        if ".rulewheel" in parts:
            return "/".join(parts[parts.index(".rulewheel") :])
        if name in _HOOK_SETTINGS.get(parent, ()):
            return f"{parent}/{name}"
        return name if name == "rulewheel.yaml" or name in _HOOK_SETTINGS else None
