"""The files that hold the rules, their settings, their record and the hooks."""

import os

from rulewheel.limits import MAX_PATH_CHARS
from rulewheel_app.agents import hooked_agents


def names_one(text: str) -> bool:
    """Whether a command, in lower case, might. Only the agents that it names are loaded."""
    signs = (
        sign
        for agent in hooked_agents(text)
        for sign in (f".{agent.name}", agent.home_variable.lower(), *agent.protected_paths)
        if sign
    )
    return "rulewheel" in text or any(sign in text for sign in signs)


class ProtectedFiles:
    """`home` is Rulewheel's, and `top` the repository's."""

    def __init__(self, home: str, top: str) -> None:
        home = os.path.join(os.path.realpath(home), "")
        self._home = "\0" if os.path.join(top, "").startswith(home) else home
        self._variables: dict[str, list[str]] = {}  # by value, as one may move an agent's folder
        for variable, value in os.environ.items():
            self._variables.setdefault(value, []).append(variable)

    def named_by(self, path: str, folder: str) -> str | None:
        """What to call the file or folder, if it is one of them. A link counts by either name."""
        whole = os.path.join(folder, os.path.expanduser(path).replace("\0", ""))
        plain = os.path.normpath(whole)
        is_possible = len(plain) <= MAX_PATH_CHARS
        return self._name(plain) or (self._name(os.path.realpath(whole)) if is_possible else None)

    def _name(self, file: str) -> str | None:
        if os.path.join(file, "").startswith(self._home):
            return "Rulewheel's own data"
        parts = file.replace("\\", "/").lower().split("/")
        parent, name = ["", *parts][-2:]
        if ".rulewheel" in parts:
            return "/".join(parts[parts.index(".rulewheel") :])
        variables = self._variables.get(os.path.dirname(file), [])
        named = None if "rulewheel" in name else " ".join([parent, name, *variables])
        for agent in hooked_agents(named):
            for ending in agent.protected_paths:
                if "/".join(parts).endswith(f"/{ending}"):
                    return ending
            usual = f".{agent.name}"
            if name == usual:
                return name
            is_inside = parent == usual or agent.home_variable in variables
            if is_inside and name in agent.protected_files:
                return f"{usual}/{name}"
        return name if name == "rulewheel.yaml" else None
