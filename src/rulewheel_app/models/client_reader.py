"""A reader on the person's own agent client, run headless in an empty folder."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewheel.errors import ModelUnavailableError, cause_of
from rulewheel.text.redaction import redact
from rulewheel_app.agents import hooked_agents
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.headless import Reply, Scratch

_LONGEST_CAUSE = 300


def program_of(agent: HookedAgent) -> str | None:
    return next(filter(None, map(shutil.which, agent.programs)), None)


class ClientReader:
    def __init__(self, agent: HookedAgent, program: str, seconds: float) -> None:
        self._agent = agent
        self._program = str(Path(program).absolute())
        self._seconds = seconds
        self.name = agent.name
        self.recipient = f"{agent.title}, and so to its model's provider"
        self.tokens_counted = 0

    def reply(self, instructions: str, message: str) -> str:
        with TemporaryDirectory(prefix="rulewheel-", ignore_cleanup_errors=True) as folder:
            try:
                # A client attaches the file that `@path` names. In JSON this is the same text.
                reply = self._ask(folder, instructions, message.replace("@", r"\u0040"))
            except subprocess.TimeoutExpired:
                raise self._failure(f"no answer within {self._seconds:g} s") from None
            except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
                raise self._failure(cause_of(error)) from error
        self.tokens_counted += reply.tokens
        if reply.failed:
            raise self._failure(reply.text)
        return reply.text

    def _ask(self, folder: str, instructions: str, message: str) -> Reply:
        def output_of(arguments: list[str]) -> str:
            done = self._run(folder, arguments, {}, "")
            if done.returncode:
                raise self._failure(_last_words(done))
            return done.stdout

        launch = self._agent.headless(Scratch(Path(folder), output_of), instructions)
        done = self._run(folder, launch.arguments, launch.variables, message)
        reply = self._agent.reply_in(f"{done.stdout}\n{done.stderr}")
        return reply or Reply(_last_words(done), failed=True)

    def _run(
        self, folder: str, arguments: list[str], variables: Mapping[str, str], given: str
    ) -> subprocess.CompletedProcess[str]:
        # With these it would take itself for part of the conversation that started us.
        nested = {name for agent in hooked_agents() for name in agent.shell_variables}
        own = {name: value for name, value in os.environ.items() if name not in nested}
        with subprocess.Popen(
            [self._program, *arguments],
            cwd=folder,
            env={**own, "PWD": folder, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(given, self._seconds)
            except BaseException:
                _end(process)
                raise
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def _failure(self, cause: str) -> ModelUnavailableError:
        said = " ".join(redact(cause).split())[:_LONGEST_CAUSE]
        return ModelUnavailableError(f"{self._agent.title}: {said or 'it failed without a word'}")


def _last_words(done: subprocess.CompletedProcess[str]) -> str:
    last = (done.stderr.strip() or done.stdout.strip()).splitlines()[-3:]
    return f"it gave no answer (exit {done.returncode}). {' '.join(last)}"


def _end(process: subprocess.Popen[str]) -> None:
    """With its children, since the program is often only a launcher."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
