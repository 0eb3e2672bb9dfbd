"""A scratch machine: its own HOME, one repository, and otherwise an empty environment."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.support.cli import Cli
from tests.support.repository import Repository, write_files
from tests.system.real_agents import programs
from tests.system.real_agents.scripted import Call, ScriptedModel

_SECONDS = 180
_STAND_INS = ("npm", "pnpm", "pip", "uv")


class Machine:
    """Its package managers only note that they were run."""

    def __init__(self, folder: Path) -> None:
        self.home, self.bin, self._log = folder / "home", folder / "bin", folder / "ran"
        self.repository = Repository(folder / "shop")
        self.repository.commit({"README.md": "# Shop\n"})
        path = f"{self.bin}{os.pathsep}{os.defpath}"
        script = f'#!/bin/sh\necho "${{0##*/}} $*" >> "{self._log}"\n'
        write_files(self.bin, dict.fromkeys(_STAND_INS, script))
        for name in _STAND_INS:
            (self.bin / name).chmod(0o755)
        for name in ("rulewheel", "rulewheel-hook"):
            (self.bin / name).symlink_to(Path(sys.executable).with_name(name))
        # A login shell forgets the PATH that it was given.
        write_files(self.home, {".profile": f'export PATH="{path}"\n', "tmp/.keep": ""})
        self.environment = {
            "HOME": str(self.home),
            "PATH": path,
            "SHELL": "/bin/bash",
            "TMPDIR": str(self.home / "tmp"),
            "RULEWHEEL_HOME": str(self.home / "rulewheel"),
            "RULEWHEEL_ACTOR": "maintainer",
            "RULEWHEEL_EMBEDDER": "none",
            "RULEWHEEL_BACKGROUND_DRAIN": "off",  # or one would outlive its test
        }
        self.cli = Cli(self.home / "rulewheel", self.repository.path, self.environment)

    def ran(self) -> list[str]:
        return self._log.read_text().splitlines() if self._log.exists() else []

    def run(self, command: list[str | Path], **variables: str) -> None:
        done = self.attempt(command, **variables)
        assert done.returncode == 0, done.stdout + done.stderr

    def attempt(
        self, command: Sequence[str | Path], **variables: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.repository.path,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_SECONDS,
        )


@dataclass(frozen=True)
class ClaudeCode:
    machine: Machine
    name = "claude"

    def converse(self, prompt: str, *calls: Call | None) -> ScriptedModel:
        """The user has allowed every command and edit, so whatever stops one is no default."""
        allowed = "--allowedTools=Bash,Write,Edit,mcp__rulewheel"
        with ScriptedModel(calls) as model:
            self.machine.run(
                [programs.claude_code(), "--print", allowed, "--permission-mode=default", prompt],
                ANTHROPIC_BASE_URL=model.url,
                CLAUDE_CODE_ENTRYPOINT="claude-desktop",  # the prompt stands for a typed one
                ANTHROPIC_API_KEY="scripted",
                CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
                DISABLE_AUTOUPDATER="1",
            )
        return model

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def write(self, path: str, content: str) -> Call:
        file = self.machine.repository.path / path
        return Call("Write", {"file_path": str(file), "content": content})

    def mcp(self, tool: str, **arguments: object) -> list[Call]:
        """The server starts in the background, and the first call waits for it."""
        name = f"mcp__rulewheel__{tool}"
        return [Call("ToolSearch", {"query": f"select:{name}"}), Call(name, arguments)]


@dataclass(frozen=True)
class Codex:
    machine: Machine
    name = "codex"

    def converse(self, prompt: str, *calls: Call | None, consent: bool = True) -> ScriptedModel:
        """The flag for hooks stands for the user's `consent` under `/hooks`."""
        options = ["--sandbox=danger-full-access", *["--dangerously-bypass-hook-trust"] * consent]
        with ScriptedModel(calls) as model:
            write_files(self.machine.home, {".codex/config.toml": self.settings(model)})
            self.machine.run([programs.codex(), "exec", *options, prompt])
        return model

    def settings(self, model: ScriptedModel) -> str:
        return _CODEX_SETTINGS.format(url=model.url, folder=self.machine.repository.path)

    def shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command})

    def write(self, path: str, content: str) -> Call:
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n")

    def mcp(self, tool: str, **arguments: object) -> list[Call]:
        waiting = Call("list_mcp_resources", {"server": "rulewheel"})
        return [waiting, Call(tool, arguments, namespace="mcp__rulewheel")]


_CODEX_SETTINGS = """\
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.apps = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"

[projects."{folder}"]
trust_level = "trusted"
"""
