"""A scratch machine: its own HOME, one repository, and otherwise an empty environment."""

import json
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

_ROOT = Path(__file__).parents[3]
_SECONDS = 120
_TASK = {"description": "Look around", "prompt": "No, use yarn instead of bun."}
_STAND_INS = ("npm", "pnpm", "pip", "uv")


class Machine:
    """Its package managers only note that they were run, and in which folder below the top."""

    def __init__(self, folder: Path) -> None:
        self.home, self.bin, self._log = folder / "home", folder / "bin", folder / "ran"
        self.repository = Repository(folder / "shop")
        self.repository.commit({"README.md": "# Shop\n"})
        path = f"{self.bin}{os.pathsep}{os.defpath}"
        noted = f'"${{0##*/}} $*${{PWD#{self.repository.path}}}"'
        script = f'#!/bin/sh\necho {noted} >> "{self._log}"\n'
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
        self.shown = ""  # what the last program printed
        self.cli = Cli(self.home / "rulewheel", self.repository.path, self.environment)

    def ran(self) -> list[str]:
        return self._log.read_text().splitlines() if self._log.exists() else []

    def run(self, command: list[str | Path], **variables: str) -> None:
        done = self.attempt(command, **variables)
        self.shown = done.stdout + done.stderr
        assert done.returncode == 0, self.shown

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
class Client:
    """The user has allowed every command and edit, so whatever stops one is no default."""

    machine: Machine

    def file(self, path: str) -> str:
        return str(self.machine.repository.path / path)

    def install_again(self) -> None:
        """In a second place from which the client runs hooks."""

    def delegate(self) -> dict[str, Call | None]:
        """The steps in which a subagent starts and ends."""
        return {}


class ClaudeCode(Client):
    name = "claude"

    def run(self, *arguments: str, url: str) -> None:
        self.machine.run(
            [programs.claude_code(), *arguments],
            ANTHROPIC_BASE_URL=url,
            CLAUDE_CODE_ENTRYPOINT="claude-desktop",  # the prompt stands for a typed one
            ANTHROPIC_API_KEY="scripted",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            CLAUDE_CODE_DISABLE_BACKGROUND_TASKS="1",  # so that a subagent keeps to the script
            DISABLE_AUTOUPDATER="1",
        )

    def converse(self, prompt: str, *calls: Call | None) -> ScriptedModel:
        allowed = "--allowedTools=Bash,Write,Edit,Agent,mcp__rulewheel"
        options = ["--permission-mode=default", "--output-format=stream-json", "--verbose"]
        with ScriptedModel(calls) as model:
            self.run("--print", allowed, *options, prompt, url=model.url)
        return model

    def install_again(self) -> None:
        with ScriptedModel([]) as model:
            self.run("plugin", "marketplace", "add", str(_ROOT), url=model.url)
            self.run("plugin", "install", "rulewheel@rulewheel", url=model.url)

    def deny_publishing(self) -> None:
        own = {"permissions": {"deny": ["Bash(npm publish:*)"]}}
        self.machine.cli.write({".claude/settings.json": json.dumps(own)})

    def shell(self, command: str, folder: str = "") -> Call:
        return Call("Bash", {"command": f"(cd {folder} && {command})" if folder else command})

    def write(self, path: str, content: str) -> Call:
        return Call("Write", {"file_path": self.file(path), "content": content})

    def search(self, query: str) -> dict[str, Call]:
        """The server starts in the background, and the first call waits for it."""
        name = "mcp__rulewheel__search_rules"
        waiting = Call("ToolSearch", {"query": f"select:{name}"})
        return {"waiting": waiting, "search": Call(name, {"query": query})}

    def delegate(self) -> dict[str, Call | None]:
        return {
            "subagent": Call("Agent", _TASK | {"subagent_type": "general-purpose"}),
            "its end": None,
        }


class Codex(Client):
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

    def deny_publishing(self) -> None:
        own = 'prefix_rule(pattern=["npm", "publish"], decision="forbidden")\n'
        self.machine.cli.write({".codex/rules/own.rules": own})

    def shell(self, command: str, folder: str = "") -> Call:
        return Call("exec_command", {"cmd": command, "workdir": self.file(folder)})

    def write(self, path: str, content: str) -> Call:
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n")

    def search(self, query: str) -> dict[str, Call]:
        return {
            "waiting": Call("list_mcp_resources", {"server": "rulewheel"}),
            "search": Call("search_rules", {"query": query}, namespace="mcp__rulewheel"),
        }


class Gemini(Client):
    name = "gemini"

    def run(self, model: ScriptedModel, *arguments: str, **variables: str) -> None:
        write_files(self.machine.home, {".gemini/settings.json": json.dumps(GEMINI_SETTINGS)})
        self.machine.run(
            [programs.node(), programs.gemini(), *arguments],
            GOOGLE_GEMINI_BASE_URL=model.url,
            GEMINI_API_KEY="scripted",
            GEMINI_CLI_TRUST_WORKSPACE="true",
            GEMINI_CLI_NO_RELAUNCH="true",
            **variables,
        )

    def converse(self, prompt: str, *calls: Call | None, **variables: str) -> ScriptedModel:
        with ScriptedModel(calls) as model:
            self.run(model, "--yolo", "--model=gemini-2.5-pro", "--prompt", prompt, **variables)
        return model

    def install_again(self) -> None:
        with ScriptedModel([]) as model:
            self.run(model, "extensions", "install", str(_ROOT / "plugins/gemini"), "--consent")

    def deny_publishing(self) -> None:
        own = 'toolName = "run_shell_command"\ncommandPrefix = "npm publish"\ndecision = "deny"'
        policy = f"[[rule]]\n{own}\npriority = 999\n"
        write_files(self.machine.home, {".gemini/policies/own.toml": policy})

    def shell(self, command: str, folder: str = "") -> Call:
        return Call("run_shell_command", {"command": command, "dir_path": self.file(folder)})

    def write(self, path: str, content: str) -> Call:
        return Call("write_file", {"file_path": self.file(path), "content": content})

    def search(self, query: str) -> dict[str, Call]:
        return {"search": Call("mcp_rulewheel_search_rules", {"query": query})}


class Copilot(Client):
    name = "copilot"

    def converse(self, prompt: str, *calls: Call | None) -> ScriptedModel:
        options = ["--allow-all-tools", "--trust-folder", "--deny-tool=shell(npm publish)"]
        with ScriptedModel(calls) as model:
            self.machine.run(
                [programs.copilot(), *options, "--prompt", prompt],
                COPILOT_OFFLINE="true",
                COPILOT_PROVIDER_BASE_URL=model.url,
                COPILOT_PROVIDER_TYPE="anthropic",
                COPILOT_PROVIDER_API_KEY="scripted",
                COPILOT_MODEL="claude-sonnet-4.5",
            )
        return model

    def install_again(self) -> None:
        self.machine.cli.ok("init", "--agent=claude")

    def deny_publishing(self) -> None:
        """Only a flag can."""

    def shell(self, command: str, folder: str = "") -> Call:
        command = f"(cd {folder} && {command})" if folder else command
        return Call("bash", {"command": command, "description": "A step"})

    def write(self, path: str, content: str) -> Call:
        Path(self.file(path)).parent.mkdir(exist_ok=True)  # its tool makes no folder
        return Call("create", {"path": self.file(path), "file_text": content})

    def search(self, query: str) -> dict[str, Call]:
        return {"search": Call("rulewheel-search_rules", {"query": query})}

    def delegate(self) -> dict[str, Call | None]:
        task = _TASK | {"agent_type": "general-purpose", "name": "look"}
        return {"subagent": Call("task", task), "its end": None}


GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}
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
