"""Finding in many files at once. ast-grep holds Python's lock, so that takes processes."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from rulewheel.batches import batches
from rulewheel.checks.checker import Checker, Past
from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.errors import RulewheelError
from rulewheel_app.checking.apply_fixes import declined, may_fix

_BATCH_CHARS = 100_000
_BATCHES_WORTH_WORKERS = 8
_MOST_WORKERS = 16
_QUEUED_FOR_EACH = 4

_checker = Checker(())  # a worker's own


class FileVersion(NamedTuple):
    path: str
    repo_path: str
    text: str
    earlier: Past


def as_reported(finding: Finding, path: str, tried: bool = False) -> Finding:
    """Without the `fixer`, which holds a syntax tree. `tried` says that fixing has had its turn."""
    return replace(finding, path=path, fixable=may_fix(finding) and not tried, fixer=None)


def found_in(versions: Iterable[FileVersion], checks: Sequence[ActiveCheck]) -> list[Finding]:
    """In the order given, reading only a little ahead."""
    rest = batches(versions, _BATCH_CHARS, lambda version: len(version.text))
    first = list(islice(rest, _BATCHES_WORTH_WORKERS))
    parts = chain(first, rest)
    if len(first) == _BATCHES_WORTH_WORKERS and (count := _cores()) > 1:
        return _in_workers(parts, checks, count)
    return _found(Checker(checks), chain.from_iterable(parts))


def _in_workers(
    parts: Iterable[list[FileVersion]], checks: Sequence[ActiveCheck], count: int
) -> list[Finding]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    # Forking saves the imports, but is safe only here, and only while no other thread runs.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    try:
        pool = ProcessPoolExecutor(count, get_context(method), _start, (checks,))
    except (OSError, NotImplementedError):  # some sandboxes have no semaphores
        return _found(Checker(checks), chain.from_iterable(parts))
    sent = (pool.submit(_work, batch) for batch in parts)
    findings: list[Finding] = []
    try:
        queued = deque(islice(sent, count * _QUEUED_FOR_EACH))
        while queued:
            findings += queued.popleft().result()
            queued.extend(islice(sent, 1))
    except BrokenProcessPool as error:
        raise RulewheelError("a checking process was killed, perhaps for its memory") from error
    finally:
        pool.shutdown(cancel_futures=True)
    return findings


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_WORKERS)


def _start(checks: Sequence[ActiveCheck]) -> None:
    global _checker
    _checker = Checker(checks)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the run
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # or each collection would copy the parent's memory


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(versions: list[FileVersion]) -> list[Finding]:
    return _found(_checker, versions)


def _found(checker: Checker, versions: Iterable[FileVersion]) -> list[Finding]:
    reported = []
    for version in versions:
        found = checker.find(version.repo_path, version.text, version.earlier)
        refused = declined([each for each in found if not each.check.shadow])
        reported += [as_reported(f, version.path, f.fingerprint in refused) for f in found]
    return reported
