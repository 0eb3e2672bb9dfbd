"""The real commands, run on the samples in a scratch folder with a scratch home."""

import io
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

from rulewheel.errors import RulewheelError
from rulewheel_app.config.settings import Settings, load_settings
from rulewheel_app.demo.simulation import simulate

# Runs a command in this process, since a new one would load everything again. Gives its exit code.
Run = Callable[[list[str]], int]
_DAYS_BEFORE, _DAYS_AFTER = 12, 90
_NEW_FILE = "reports.py"
_NEW_CODE = """\
from datetime import datetime


def stamp(report):
    report.generated_at = datetime.utcnow()
    return report
"""
_HOOK = "from rulewheel_app.hooks.main import main; main()"
_WORDS = "Always run the tests before you push."
_CHECK = """\
kind: require
when: {write: "*.py"}
needs: {run: pytest}
before: {run: git push}
stops: [[{write: app.py}, git push]]
allows: [[{write: app.py}, pytest, git push]]
"""
# The demo must not reach the user's own state, servers or paid models.
_KEPT_SETTINGS = {"RULEWHEEL_MINILM_FOLDER"}


def give_tour(run: Run) -> None:
    with _scratch(run, quiet=False) as shell:
        _tour(shell)
    print(
        "\n# Nothing was kept. Next: `rulewheel demo --serve`, or `rulewheel init` in a repository."
    )


def serve_demo(run: Run, port: int, browse: bool) -> None:
    from rulewheel_app.server.run import run_server

    with _scratch(run, quiet=True) as shell:
        print("Making the demo's data, in simulated time. None of it is kept.", file=sys.stderr)
        _tour(shell)
        shell.show("meta", "run")
        run_server(shell.settings, shell.folder, "127.0.0.1", [port], browse=browse)


def _tour(shell: "_Shell") -> None:
    approved = datetime.now(UTC).replace(microsecond=0) - timedelta(days=_DAYS_AFTER)
    shell.now = approved
    _write_samples(shell.folder / "corrections.jsonl", approved)
    shell.explain("People corrected their coding agents. Some of the corrections recur.")
    shell.show("ingest", "corrections.jsonl")
    shell.show("proposals", "list")

    proposals = json.loads(shell.run("proposals", "list", "--json"))["items"]
    chosen = next(item["id"][:8] for item in proposals if "utcnow" in item["statement"])
    shell.explain("A maintainer reads one, with its evidence and its back-test, and approves it.")
    shell.show("proposals", "show", chosen)
    shell.show("proposals", "approve", chosen)

    shell.now += timedelta(days=1)
    shell.explain(f"The next day, an agent makes the mistake again in {_NEW_FILE}.", _NEW_CODE)
    (shell.folder / _NEW_FILE).write_text(_NEW_CODE)
    shell.show("check", _NEW_FILE)
    shell.show("check", _NEW_FILE, "--fix", "--unsafe-fixes")
    shell.explain(
        "It was fixed as the rule asks. That counts for the rule once a person commits it.",
        (shell.folder / _NEW_FILE).read_text(),
    )

    shell.explain(
        f"{_DAYS_AFTER} days pass. This time is SIMULATED, and so is the work in it: two tasks a "
        "day,\n# and every other day a flagged mistake, whose mending a person keeps."
    )
    simulate(shell.settings, approved, range(-_DAYS_BEFORE, 1), mistakes=False)
    simulate(shell.settings, approved, range(2, _DAYS_AFTER + 1), mistakes=True)
    shell.now = approved + timedelta(days=_DAYS_AFTER)
    shell.explain("Nobody labelled a finding, and the rule has earned the right to block.")
    shell.show("audit")
    shell.explain("People went on correcting other things, and no longer had to correct that.")
    _write_samples(shell.folder / "later.jsonl", shell.now, without="utcnow")
    shell.show("ingest", "later.jsonl")
    shell.show("recurrence", "--check")
    _tour_of_conduct(shell)


def _tour_of_conduct(shell: "_Shell") -> None:
    shell.now += timedelta(minutes=1)
    shell.explain(f'A rule can also be about what an agent does. A person types: "{_WORDS}"')
    shell.hook("UserPromptSubmit", prompt=_WORDS)
    proposals = json.loads(shell.run("proposals", "list", "--json"))["items"]
    chosen = next(item["id"][:8] for item in proposals if "push" in item["statement"])
    shell.explain("That makes a proposal. The maintainer gives it this check:", _CHECK)
    (shell.folder / "check.yaml").write_text(_CHECK)
    shell.show("proposals", "edit", chosen, "--check-file", "check.yaml")
    shell.show("proposals", "approve", chosen, "--enforce")

    shell.now += timedelta(minutes=1)
    shell.explain("An agent is SIMULATED: the real hook gets its tool calls, and none is run.")
    shell.hook("UserPromptSubmit", prompt="Raise the limit, and ship it.")
    shell.call("Write", file_path="limits.py", content="LIMIT = 20\n")
    for command in ("git push", "pytest", "git push"):
        shell.call("Bash", command=command)


def _write_samples(file: Path, until: datetime, without: str | None = None) -> None:
    rows = (files(__package__) / "corrections.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in rows if not (without and without in row)]
    times = (until - timedelta(days=_DAYS_BEFORE * n / len(rows)) for n in range(len(rows), 0, -1))
    dated = (
        row | {"id": f"{file.stem}-{row['id']}", "occurred_at": t.isoformat()}
        for row, t in zip(map(json.loads, rows), times, strict=True)
    )
    file.write_text("".join(json.dumps(row) + "\n" for row in dated))


@contextmanager
def _scratch(run: Run, quiet: bool) -> Iterator["_Shell"]:
    own = {
        name: os.environ.pop(name)
        for name, value in os.environ.copy().items()
        if name.startswith("RULEWHEEL_")
        and name not in _KEPT_SETTINGS
        and (name, value) != ("RULEWHEEL_EMBEDDER", "none")
    }
    try:
        with tempfile.TemporaryDirectory(prefix="rulewheel-demo-") as folder:
            yield _Shell(run, Path(folder), quiet)
    finally:
        for name in ("RULEWHEEL_HOME", "RULEWHEEL_ACTOR"):
            os.environ.pop(name, None)
        os.environ.update(own)


class _Shell:
    def __init__(self, run: Run, folder: Path, quiet: bool) -> None:
        (folder / "rulewheel.yaml").write_text("project: demo\n")
        os.environ.update(RULEWHEEL_HOME=str(folder / "home"), RULEWHEEL_ACTOR="demo")
        self._run = run
        self.folder = folder
        self.settings: Settings = load_settings(folder, {"home": folder / "home", "actor": "demo"})
        self.now = datetime.now(UTC)
        self._quiet = quiet

    def explain(self, text: str, code: str = "") -> None:
        if not self._quiet:
            print(f"\n# {text}\n{code}", end="", flush=True)

    def show(self, *arguments: str) -> None:
        if not self._quiet:
            print(f"\n$ rulewheel {shlex.join(arguments)}", flush=True)
        self.run(*arguments, capture=self._quiet)

    def call(self, tool: str, **given: str) -> None:
        """As Claude Code tells the hook of a tool call. One that is not denied succeeds."""
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": uuid4().hex}
        denial = self.hook("PreToolUse", **call).get("permissionDecisionReason")
        if not denial:
            self.hook("PostToolUse", **call, tool_response={})
        if not self._quiet:
            print(f"\nagent> {tool}: {next(iter(given.values()))}\n{denial or 'Allowed.'}")

    def hook(self, event: str, **fields: object) -> dict[str, str]:
        payload = {"hook_event_name": event, "session_id": "demo", "cwd": str(self.folder)} | fields
        settings = {"RULEWHEEL_AT": self.now.isoformat(), "RULEWHEEL_BACKGROUND_DRAIN": "off"}
        done = subprocess.run(
            [sys.executable, "-c", _HOOK, "claude"],
            input=json.dumps(payload).encode(),
            cwd=self.folder,
            env=os.environ | settings,
            capture_output=True,
            check=True,
        )
        return dict(json.loads(done.stdout or "{}").get("hookSpecificOutput", {}))

    def run(self, *arguments: str, capture: bool = True) -> bytes:
        output, errors = io.BytesIO(), io.BytesIO()
        streams = [io.TextIOWrapper(one, "utf-8", write_through=True) for one in (output, errors)]
        with chdir(self.folder), ExitStack() as captures:
            if capture:
                captures.enter_context(redirect_stdout(streams[0]))
                captures.enter_context(redirect_stderr(streams[1]))
            code = self._run(["--at", self.now.isoformat(), *arguments])
        sys.stdout.flush()
        if code:
            cause = errors.getvalue().decode().strip()
            raise RulewheelError(f"the demo stopped at `rulewheel {arguments[0]}`. {cause}")
        return output.getvalue()
