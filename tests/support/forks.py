"""The command as a process of its own, forked from one that has already done the slow imports."""

import gc
import multiprocessing
import os
import sys
import time
from pathlib import Path
from threading import Lock

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.warm_up"])
IN_TESTS = "PYTEST_VERSION" in os.environ  # benchmarks start their processes as users do
_ASKING = Lock()  # an exit code can be read only once, and starting a fork reads them all


class Fork:
    """Ended and awaited like a `Popen`. Its output is appended to the two files."""

    def __init__(
        self,
        arguments: tuple[str, ...],
        folder: Path,
        environment: dict[str, str],
        outputs: tuple[Path, Path],
        stdin: Path = Path(os.devnull),
    ) -> None:
        for output in outputs:
            output.touch()
        given = arguments, folder, environment, outputs, stdin
        self._process = _FORKS.Process(target=_run, args=given)
        with _ASKING:
            self._process.start()
        self.pid = self._process.pid
        self.terminate, self.kill = self._process.terminate, self._process.kill

    def poll(self) -> int | None:
        with _ASKING:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self) -> int:
        while (code := self.poll()) is None:
            time.sleep(0.02)
        return code


def _run(
    arguments: tuple[str, ...],
    folder: Path,
    environment: dict[str, str],
    outputs: tuple[Path, Path],
    stdin: Path,
) -> None:
    gc.freeze()  # or a collection would copy every page of the parent's
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
    sys.stdin = os.fdopen(0)
    for number, output in enumerate(outputs, 1):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), number)
    sys.stdout = os.fdopen(1, "w", buffering=1)  # the old one may think that it can seek
    sys.argv[1:] = arguments

    from rulewheel_app.cli.main import main

    main()
