"""The `rulewheel` command, in a scratch home and folder, with none of the developer's settings."""

import io
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import chdir
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from rulewheel_app.cli.main import run
from rulewheel_app.destinations.bundle_file import read_bundle
from tests.support.forks import Fork
from tests.support.repository import Files, write_files
from tests.support.samples import Row, lines

_DROPPED = ("RULEWHEEL_", "GIT_", "ANTHROPIC_", "OPENAI_", "GOOGLE_", "GEMINI_", "FORCE_COLOR")
_DROPPED += ("CLAUDE", "CODEX_", "CURSOR_", "GITHUB_", "GH_", "CI")


@dataclass(frozen=True)
class Result:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)


@dataclass(frozen=True)
class Cli:
    """`variables` are added to the environment. An empty setting is an unset one."""

    home: Path
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def using(self, **settings: object) -> "Cli":
        named = {f"RULEWHEEL_{name.upper()}": str(value) for name, value in settings.items()}
        return replace(self, variables=self.variables | named)

    def within(self, folder: Path) -> "Cli":
        return replace(self, folder=folder)

    @property
    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED)}
        own = {
            "RULEWHEEL_HOME": str(self.home),
            "RULEWHEEL_ACTOR": "maintainer",
            "RULEWHEEL_EMBEDDER": "none",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        return kept | own | self.variables

    def run(self, *arguments: str, stdin: str = "") -> Result:
        """In this process, which saves the second that the imports take."""
        buffers = {"stdin": io.BytesIO(stdin.encode()), "stdout": io.BytesIO()}
        buffers["stderr"] = io.BytesIO()
        streams = {
            name: io.TextIOWrapper(buffer, "utf-8", write_through=True)
            for name, buffer in buffers.items()
        }
        environment = self.environment
        with pytest.MonkeyPatch.context() as patch, chdir(self.folder):
            for name in os.environ.keys() - environment.keys():
                patch.delenv(name)
            for name, value in environment.items():
                patch.setenv(name, value)
            for name, stream in streams.items():
                patch.setattr(sys, name, stream)
            code = run(list(arguments))
        return Result(code, *(buffers[name].getvalue().decode() for name in ("stdout", "stderr")))

    def start(self, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
        """As a process of its own."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        command = [sys.executable, "-m", "rulewheel_app", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)

    def at_once(self, calls: Iterable[tuple[str, ...]]) -> list[Result]:
        """Each in a process of its own. They race closely, since none has imports to do."""
        with TemporaryDirectory() as folder:
            running = []
            for number, arguments in enumerate(calls):
                outputs = Path(folder, f"{number}.out"), Path(folder, f"{number}.err")
                running.append((Fork(arguments, self.folder, self.environment, outputs), outputs))
            return [
                Result(fork.wait(), out.read_text(), err.read_text())
                for fork, (out, err) in running
            ]

    def spawn(self, *arguments: str) -> Result:
        return finished(self.start(*arguments))

    def ok(self, *arguments: str, stdin: str = "") -> Result:
        result = self.run(*arguments, stdin=stdin)
        assert result.code == 0, result.stderr
        return result

    def write(self, files: Files) -> None:
        write_files(self.folder, files)

    def ingest(self, rows: Iterable[Row], *options: str) -> Result:
        return self.ok("ingest", "-", "--json", *options, stdin=lines(rows))

    def items(self, group: str, *options: str) -> list[Any]:
        return list(self.ok(group, "list", "--json", *options).json["items"])

    def only(self, group: str) -> Any:
        items = self.items(group)
        assert len(items) == 1, items
        return items[0]

    def approve(self, proposal_id: str) -> str:
        """Returns the rule's id."""
        self.ok("proposals", "show", proposal_id)
        return str(self.ok("proposals", "approve", proposal_id, "--json").json["rule_id"])

    def change(self, *arguments: str) -> Result:
        """A command on a rule that must be previewed, and is then approved."""
        held = self.run("rules", *arguments, "--json")
        assert (held.code, "--approve" in held.stderr) == (1, True), held.stderr
        return self.ok("rules", *arguments, "--approve", held.json["digest"])

    def learn(self, rows: Iterable[Row]) -> str:
        """Approve the one proposal that the rows make."""
        self.ingest(rows)
        return self.approve(self.only("proposals")["id"])

    def findings(self, *arguments: str) -> list[Any]:
        return list(self.ok("check", "--json", *arguments).json["findings"])

    def bundle(self) -> Any:
        """The committed one, as one document."""
        return read_bundle(self.folder).model_dump(mode="json")

    def digest(self) -> str:
        return self.ok("digest").stdout


def finished(process: "subprocess.Popen[bytes]") -> Result:
    stdout, stderr = process.communicate()
    return Result(
        process.returncode, stdout.decode(errors="replace"), stderr.decode(errors="replace")
    )
