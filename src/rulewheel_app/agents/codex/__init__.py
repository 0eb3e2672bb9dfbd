"""Codex."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress

from rulewheel_app.agents.agent import AGENTS_FILE, HookedAgent, skill_text
from rulewheel_app.agents.hook_messages import HookPayload, ToolCall
from rulewheel_app.local.private_files import Json, files_in, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from pathlib import Path

    from rulewheel_app.agents.chat_messages import ChatRows
    from rulewheel_app.agents.headless import Launch, Reply, Scratch
    from rulewheel_app.agents.permissions import Restriction

_ACTS = "Bash|apply_patch|mcp__.*"
# Codex applies such a command itself. With anything more in it, it is a command like any other.
_PATCH = (
    r"""\s*(?:cd (?P<folder>[\w./-]+|"[^"$`]*"|'[^']*') && )?"""
    r"""apply_patch <<['"](?P<end>\w+)['"]\n(?:(?!(?P=end)\n).*\n)*(?P=end)\s*"""
)
_OVERRIDE_FILE = "AGENTS.override.md"
_READS_BYTES = 32 * 1024
_TAIL_BYTES = 512 * 1024


class Codex(HookedAgent):
    name, title = "codex", "Codex"
    other_files = (_OVERRIDE_FILE,)

    programs = ("codex",)
    runs_headless = True
    shell_variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX")
    conversation_variable = "CODEX_THREAD_ID"
    home_variable = "CODEX_HOME"
    protected_files = ("hooks.json", "config.toml")

    events = (
        ("SessionStart", None),
        ("SubagentStart", None),
        ("UserPromptSubmit", None),
        ("PreToolUse", _ACTS),
        ("PostToolUse", _ACTS),
        ("Stop", None),
    )
    hooks_file, plain_json_in = ".codex/hooks.json", "utf-8"
    hook_fields: Mapping[str, object] = {"commandWindows": "rulewheel-hook codex", "timeout": 10}
    mcp_file = ".codex/config.toml"
    # A repository cannot give Codex a slash command, so this is a skill.
    command_file, command_name = ".codex/skills/rulewheel/SKILL.md", "$rulewheel"
    consent = "trust the folder, then the hooks under /hooks, or it will not run them"

    def unread_rules(self, top: Path, through_rules: str) -> tuple[str, str] | None:
        override = read_bytes(str(top / _OVERRIDE_FILE)).strip()
        if override and not (top / _OVERRIDE_FILE).samefile(top / AGENTS_FILE):
            if AGENTS_FILE.encode() not in override:
                return (
                    f"Codex reads {_OVERRIDE_FILE} in place of {AGENTS_FILE}, which has the rules",
                    f"Tell it there to read {AGENTS_FILE} too, or remove that file.",
                )
        elif len(through_rules.encode(errors="replace")) > (limit := self._reads_bytes(top)):
            cause = (
                f"Codex stops reading {AGENTS_FILE} at {limit // 1024} KiB, before the rules end"
            )
            return cause, "Move the block up."
        return None

    def crowded_out(self, top: Path, nested: Sequence[str], added: int) -> tuple[str, str] | None:
        """It reads one file for each folder from the top down, and all within one limit."""

        def size(folder: Path) -> int:
            texts = (read_bytes(str(folder / name)) for name in (_OVERRIDE_FILE, AGENTS_FILE))
            return next((len(text) for text in texts if text.strip()), 0)

        limit = self._reads_bytes(top)
        for path in () if read_bytes(str(top / _OVERRIDE_FILE)).strip() else nested:
            chain = sum(size(one) for one in (top / path).parents if one.is_relative_to(top))
            if chain - added <= limit < chain:
                return (
                    f"Codex stops reading at {limit // 1024} KiB in all, so the rules in "
                    f"{AGENTS_FILE} push out the end of {path}",
                    "Shorten either file, or raise Codex's project_doc_max_bytes.",
                )
        return None

    def _reads_bytes(self, top: Path) -> int:
        import tomllib

        for folder in (str(top / ".codex"), self.home):
            with suppress(ValueError, KeyError, TypeError):
                settings = tomllib.loads(read_bytes(os.path.join(folder, "config.toml")).decode())
                return int(settings["project_doc_max_bytes"])
        return _READS_BYTES

    def chat_files(self, roots: Sequence[Path]) -> Iterable[Path]:
        from pathlib import Path

        for shelf in ("sessions", "archived_sessions"):
            for name in ("rollout-*.jsonl", "rollout-*.jsonl.zst"):
                yield from Path(self.home, shelf).rglob(name)

    def chat_rows(self) -> ChatRows:
        from rulewheel_app.agents.codex.chats import CodexRows

        return CodexRows()

    def command_text(self, marker: str, description: str, steps: str) -> str:
        return skill_text(marker, description, steps)

    def headless(self, scratch: Scratch, instructions: str) -> Launch:
        from rulewheel_app.agents.codex.headless import launch

        return launch(scratch, instructions, self.home)

    def reply_in(self, output: str) -> Reply | None:
        from rulewheel_app.agents.codex.headless import reply_in

        return reply_in(output)

    def call_in(self, fields: Json) -> ToolCall:
        call = super().call_in(fields)
        by_shell = "*** Begin" in call.command and re.fullmatch(_PATCH, call.command)
        if by_shell and by_shell["folder"]:
            call.folder = os.path.join(call.folder, by_shell["folder"].strip("\"'"))
        if by_shell or call.tool == "apply_patch":
            call.take_as_patch(call.text)
        return call

    def has_failed(self, payload: HookPayload) -> bool | None:
        if not payload.call.command:
            return super().has_failed(payload)
        return _command_failed(payload.transcript, payload.call.id)

    def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]:
        """Its rules are calls in Starlark, whose syntax is Python's."""
        from rulewheel_app.agents.permissions import WORD_END, listed

        places = [self.home, *(os.path.join(folder, ".codex") for folder in folders)]
        files = (file for place in places for file in files_in(os.path.join(place, "rules")))
        for file in (file for file in files if file.endswith(".rules")):
            import ast

            for call in ast.walk(ast.parse(read_bytes(file))):
                if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "prefix_rule":
                    given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
                    words = ("|".join(map(re.escape, listed(w))) for w in given.get("pattern", ()))
                    pattern = " ".join(f"(?:{choices})" for choices in words) + WORD_END
                    if given.get("decision", "allow") != "allow":
                        yield "ask" if given["decision"] == "prompt" else "deny", pattern

    def can_rewrite(self, payload: HookPayload) -> bool:
        return False  # it takes a new input only together with `allow`


AGENT = Codex()


def _command_failed(transcript: str, call_id: str) -> bool | None:
    """Only the transcript says, and its format is no contract. None where it does not."""
    with suppress(OSError, ValueError, TypeError, KeyError), open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        for row in reversed(stream.read().split(b"\n")):
            if b'"exit_code"' in row and call_id.encode() in row:
                item = json.loads(row)["payload"]["item"]
                if item["id"] == call_id:
                    return bool(item["exit_code"])
    return None
