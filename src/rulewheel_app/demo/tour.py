"""The real commands, run on the samples in a scratch folder with a scratch home."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import as_file, files
from pathlib import Path

from rulewheel.errors import RulewheelError

_NEW_FILE = "reports.py"
_NEW_CODE = """\
from datetime import datetime


def stamp(report):
    report.generated_at = datetime.utcnow()
    return report
"""
# The demo must not reach the user's own state, servers or paid models.
_KEPT_SETTINGS = {"RULEWHEEL_MINILM_FOLDER"}


def give_tour() -> None:
    with tempfile.TemporaryDirectory(prefix="rulewheel-demo-") as scratch:
        folder = Path(scratch)
        with as_file(files(__package__) / "corrections.jsonl") as samples:
            shutil.copy(samples, folder)
        shell = _Shell(folder)

        _explain("People corrected their coding agents. Some of the corrections recur.")
        shell.show("ingest", "corrections.jsonl")
        shell.show("proposals", "list")

        proposals = json.loads(shell.run("proposals", "list", "--json"))["items"]
        chosen = next(item["id"][:8] for item in proposals if "utcnow" in item["statement"])
        _explain("A maintainer reads one, with its evidence and its back-test, and approves it.")
        shell.show("proposals", "show", chosen)
        shell.show("proposals", "approve", chosen)

        _explain(f"The next day, an agent makes the mistake again in {_NEW_FILE}.")
        (folder / _NEW_FILE).write_text(_NEW_CODE)
        print(_NEW_CODE, end="", flush=True)
        shell.show("check", _NEW_FILE)
        shell.show("check", _NEW_FILE, "--fix")
        print(f"\n{(folder / _NEW_FILE).read_text()}", end="")
    _explain("Nothing was kept. Try your own history: rulewheel import git . --window 180")


def _explain(text: str) -> None:
    print(f"\n# {text}", flush=True)


class _Shell:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (folder / "rulewheel.yaml").write_text("project: demo\nactor: demo\nhome: home\n")
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("RULEWHEEL_")
            or name in _KEPT_SETTINGS
            or (name, value) == ("RULEWHEEL_EMBEDDER", "none")
        }

    def show(self, *arguments: str) -> None:
        print(f"\n$ rulewheel {shlex.join(arguments)}", flush=True)
        self.run(*arguments, output=None)

    def run(self, *arguments: str, output: int | None = subprocess.PIPE) -> bytes:
        command = [sys.executable, "-m", "rulewheel_app", *arguments]
        done = subprocess.run(
            command, cwd=self._folder, env=self._environment, stdout=output, check=False
        )
        if done.returncode:
            raise RulewheelError(f"the demo stopped at `rulewheel {arguments[0]}`")
        return done.stdout
