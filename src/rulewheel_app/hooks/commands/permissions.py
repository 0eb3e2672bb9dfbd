"""Whether the person's own settings deny a command, or ask about it.

A rewrite would take the command out of their reach, or put another one in it.
"""

from __future__ import annotations

import json
import os
import re
from functools import lru_cache
from itertools import accumulate, pairwise

from rulewheel.errors import BadInputError
from rulewheel_app.local.private_files import files_in, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Literal

    from rulewheel_app.local.private_files import Json

    # `only` is an entry in a list of all that may run.
    Restriction = tuple[Literal["deny", "ask", "only"], str]

_SHELLS = ("Bash", "PowerShell", "Shell", "run_shell_command", "ShellTool", "*")
_CLAUDE_MANAGED = (
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    r"C:\Program Files\ClaudeCode",
)
_GEMINI_MANAGED = (
    "/etc/gemini-cli",
    "/Library/Application Support/GeminiCli",
    r"C:\ProgramData\gemini-cli",
)


_NOTHING = "(?!)"
_WORD_END = r"(?!(?<=\w)\w)"


class Permissions:
    """One agent's. `folders` are those that may hold the project's settings."""

    def __init__(self, agent: str, folders: list[str], never_asks: bool = False) -> None:
        read = {"claude": _claude, "codex": _codex, "cursor": _cursor, "gemini": _gemini}[agent]
        self._patterns: dict[str, list[re.Pattern[str]]] = {"deny": [], "ask": [], "only": []}
        self.unreadable = False
        try:
            for kind, pattern in read(folders):
                # Claude Code's list of what is allowed is all that runs only when it never asks.
                if kind != "only" or agent != "claude" or never_asks:
                    own = "deny" if never_asks and kind == "ask" else kind
                    self._patterns[own].append(re.compile(pattern))
        except (
            OSError,
            ValueError,
            TypeError,
            AttributeError,
            SyntaxError,
            re.error,
            BadInputError,
        ):
            self.unreadable = True

    def denies(self, script: str, beside: str) -> bool:
        """`beside` is its other form. What the two share need not be on a list of the allowed."""
        if self._matches("deny", script):
            return True
        differing = _commands(script) - _commands(beside) if self._patterns["only"] else ()
        return not all(self._matches("only", command) for command in differing)

    def asks(self, script: str) -> bool:
        return self._matches("ask", script)

    def _matches(self, kind: str, script: str) -> bool:
        if not (patterns := self._patterns[kind]):
            return False
        plain, starts = _with_starts(script)
        return any(pattern.match(plain, start) for pattern in patterns for start in starts)


@lru_cache(maxsize=8)
def _with_starts(script: str) -> tuple[str, list[int]]:
    """Unquoted, and where its commands start: agents look in lists, and behind wrappers."""
    from rulewheel.actions.wrappers import heads_of
    from rulewheel.syntax.shell import parse_script

    cuts = {0, len(script)}
    for words in parse_script(script).commands:
        cuts.update(words[head.place].start for head in heads_of([word.text for word in words]))
    pieces = [_plain(script[start:end]) for start, end in pairwise(sorted(cuts))]
    return " ".join(pieces), [0, *accumulate(len(piece) + 1 for piece in pieces[:-1])]


def _plain(text: str) -> str:
    return " ".join(text.replace('"', "").replace("'", "").split())


def _commands(script: str) -> set[str]:
    from rulewheel.syntax.shell import parse_script

    return {" ".join(word.text for word in words) for words in parse_script(script).commands}


def _claude(folders: list[str]) -> Iterator[Restriction]:
    own = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    started_in = filter(None, [os.environ.get("CLAUDE_PROJECT_DIR")])
    places = [own, *(os.path.join(folder, ".claude") for folder in (*folders, *started_in))]
    files = [
        os.path.join(p, name) for p in places for name in ("settings.json", "settings.local.json")
    ]
    files.append(os.path.join(own, "remote-settings.json"))
    for managed in _CLAUDE_MANAGED:
        files.append(os.path.join(managed, "managed-settings.json"))
        files += files_in(os.path.join(managed, "managed-settings.d"))
    documents = list(map(_settings, files))
    yield "only", _NOTHING
    for flag, value in _claudes_flags():
        tools = re.findall(r"[\w*]+(?:\([^)]*\))?", value)
        if flag in ("--disallowedTools", "--disallowed-tools"):
            yield from _patterns("deny", tools)
        elif flag in ("--allowedTools", "--allowed-tools"):
            yield from _patterns("only", tools)
        elif flag == "--settings":
            file = os.path.join(os.environ["CLAUDE_PROJECT_DIR"], value)
            documents.append(json.loads(value) if value.startswith("{") else _settings(file))
    for document in documents:
        permissions = document.get("permissions", {})
        yield from _patterns("deny", permissions.get("deny", ()))
        yield from _patterns("ask", permissions.get("ask", ()))
        yield from _patterns("only", permissions.get("allow", ()))


def _claudes_flags() -> Iterator[tuple[str, str]]:
    """Each value with its flag. Only Linux shows them, and the hook's own shell lies between."""
    if "CLAUDE_PROJECT_DIR" not in os.environ:
        return
    parent = str(os.getppid())
    line = read_bytes(f"/proc/{parent}/cmdline")
    if b"rulewheel-hook" in line and line.split(b"\0")[1] == b"-c":
        parent = read_bytes(f"/proc/{parent}/stat").rpartition(b")")[2].split()[1].decode()
        line = read_bytes(f"/proc/{parent}/cmdline")
    flag = ""
    for argument in os.fsdecode(line).split("\0"):
        if argument.startswith("-"):
            flag, _, argument = argument.partition("=")
        if argument:
            yield flag, argument
            flag = "" if flag == "--settings" else flag


def _codex(folders: list[str]) -> Iterator[Restriction]:
    """Its rules are calls in Starlark, whose syntax is Python's."""
    own = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    places = [own, *(os.path.join(folder, ".codex") for folder in folders)]
    files = (file for place in places for file in files_in(os.path.join(place, "rules")))
    for file in (file for file in files if file.endswith(".rules")):
        import ast

        for call in ast.walk(ast.parse(read_bytes(file))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "prefix_rule":
                given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
                choices = ("|".join(map(re.escape, _listed(w))) for w in given.get("pattern", ()))
                pattern = " ".join(f"(?:{choice})" for choice in choices) + _WORD_END
                if given.get("decision", "allow") != "allow":
                    yield "ask" if given["decision"] == "prompt" else "deny", pattern


def _cursor(folders: list[str]) -> Iterator[Restriction]:
    own = os.environ.get("CURSOR_CONFIG_DIR") or os.path.expanduser("~/.cursor")
    files = (os.path.join(folder, ".cursor", "cli.json") for folder in folders)
    for file in (os.path.join(own, "cli-config.json"), *files):
        yield from _patterns("deny", _settings(file).get("permissions", {}).get("deny", []))


def _gemini(folders: list[str]) -> Iterator[Restriction]:
    own = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    for place in (*(os.path.join(each, ".gemini") for each in (own, *folders)), *_GEMINI_MANAGED):
        settings = _settings(os.path.join(place, "settings.json"))
        excluded = settings.get("tools", {}).get("exclude", [])
        yield from _patterns("deny", [*excluded, *settings.get("excludeTools", ())])
        yield from _patterns("only", settings.get("tools", {}).get("core") or ())
        for file in files_in(os.path.join(place, "policies")):
            yield from _policies(file) if file.endswith(".toml") else ()


def _policies(file: str) -> Iterator[Restriction]:
    import tomllib

    for rule in tomllib.loads(read_bytes(file).decode("utf-8-sig")).get("rule", ()):
        tools, prefixes = (_listed(rule.get(name, "*")) for name in ("toolName", "commandPrefix"))
        if rule.get("decision") != "allow" and not set(_SHELLS).isdisjoint(tools):
            regex = rule.get("commandRegex")
            for pattern in [regex.lstrip("^")] if regex else map(_pattern, prefixes):
                yield "ask" if rule.get("decision") == "ask_user" else "deny", pattern


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _patterns(
    kind: Literal["deny", "ask", "only"], entries: Iterable[str]
) -> Iterator[Restriction]:
    for entry in entries:
        tool, _, glob = entry.strip().removesuffix(")").partition("(")
        if tool in _SHELLS:
            yield kind, _pattern(glob)


def _pattern(glob: str) -> str:
    """`rm *` is about `rm` alone, and `rm*` about `rmdir` too."""
    pieces = f"{_plain(glob.replace(':*', ' *'))} ".split("*")
    return ".*".join(re.escape(p.strip()) + _WORD_END * p.endswith(" ") for p in pieces)


def _settings(file: str) -> Json:
    data = read_bytes(file)
    text = data.decode(json.detect_encoding(data), "replace")
    if not text.strip():
        return {}
    try:
        return dict(json.loads(text))
    except ValueError:
        from rulewheel.text.jsonc import parse

        root = parse(text)
        return root.value if root and isinstance(root.value, dict) else {}
