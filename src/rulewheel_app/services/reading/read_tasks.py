"""Putting all that waits to one reader, within a budget. Each answer is recorded as it comes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from rulewheel.domain.model_ports import RemoteReader
from rulewheel.errors import ModelUnavailableError, NotFoundError, OutageError, RulewheelError
from rulewheel.learning.reading.ask_reader import ask
from rulewheel_app.services.reading.choose_reader import has_consent, notes_on
from rulewheel_app.services.reading.take_answers import Reading, pending_digests
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.reading.reading_log import ReadingLog

_FAILURES_IN_A_ROW = 3
_BYTES_IN_A_TOKEN = 4
_SIGNED_OUT = re.compile(
    r"(?i)\b401\b|unauthori[sz]ed|auth\w* (?:method|fail|error)|(?:log|sign)(?:ged|ed)?[ -]?in\b"
    r"|api[ _]key|(?:needs a|refused the) key"
)
_LEASE = timedelta(minutes=20)


@dataclass
class Tally:
    """`proposed` holds the proposals that are new or changed. `stopped` says why it gave up."""

    tasks: int = 0
    answered: int = 0
    failed: int = 0
    tokens: int = 0
    is_estimate: bool = False
    is_out_of_budget: bool = False
    stopped: str | None = None
    left: int = 0
    proposed: list[str] = field(default_factory=list)


def read_tasks(
    workspace: Workspace, reader: RemoteReader, budget: int, report: Callable[[Tally], None]
) -> Tally:
    """`report` is called before each task."""
    if not has_consent(workspace, reader):
        raise RulewheelError(f"nobody has agreed to send this project's tasks to {reader.name}")
    before, tally = pending_digests(workspace), Tally()
    metered, in_a_row = _Metered(reader, budget, tally), 0
    with (
        _model_at_rest(workspace) as keep_resting,
        _logged(workspace, reader, tally) as log,
        Reading(workspace) as reading,
    ):
        tally.tasks = len(waiting := reading.waiting())
        for id_ in waiting:
            keep_resting()
            report(tally)
            try:
                log.reads(task := reading.task(id_), tally.tokens)
                take = partial(reading.answer, task, reader=reader.name, way="learn")
                with log.noting_failure(task):
                    ask(metered, task, take)
                tally.answered, in_a_row = tally.answered + 1, 0
            except NotFoundError:
                tally.tasks -= 1  # an earlier answer dealt with it
            except _OutOfBudgetError:
                tally.is_out_of_budget = True
                break
            except OutageError:
                raise
            except RulewheelError as error:
                workspace.deployment.notify(f"Task {id_} got no usable answer: {error}")
                tally.failed, in_a_row = tally.failed + 1, in_a_row + 1
                if stopped := _reason_to_stop(reader, error, in_a_row):
                    tally.stopped = stopped
                    break
    tally.left = len(reading.waiting())
    tally.proposed = [i for i, now in pending_digests(workspace).items() if before.get(i) != now]
    return tally


def _reason_to_stop(reader: RemoteReader, error: RulewheelError, in_a_row: int) -> str | None:
    if isinstance(error, ModelUnavailableError) and _SIGNED_OUT.search(str(error)):
        return f"{reader.name} is not signed in, or has no valid key"
    return f"{in_a_row} tasks in a row failed" if in_a_row == _FAILURES_IN_A_ROW else None


@contextmanager
def _logged(workspace: Workspace, reader: RemoteReader, tally: Tally) -> Iterator[ReadingLog]:
    log = ReadingLog(workspace.deployment.context, workspace.project, reader.name, "learn")
    stopped: str | None = "it was interrupted"
    log.begin()
    try:
        yield log
        stopped = "the next task would pass its budget" if tally.is_out_of_budget else tally.stopped
    finally:
        log.end(stopped, tally.tokens)


@contextmanager
def _model_at_rest(workspace: Workspace) -> Iterator[Callable[[], None]]:
    """Or the `model` setting would read the same tasks meanwhile, and outside the budget."""
    if (model := workspace.deployment.context.reader) is None:
        yield lambda: None
        return
    notes = notes_on(workspace, model)
    try:
        yield partial(notes.rest, _LEASE)
    finally:
        notes.rest(timedelta())


class _OutOfBudgetError(Exception):
    pass


class _Metered:
    """It counts what is sent, retries included, and sends nothing that would pass the budget."""

    def __init__(self, reader: RemoteReader, budget: int, tally: Tally) -> None:
        self._reader = reader
        self._budget = budget
        self._tally = tally
        self.name = reader.name

    def reply(self, instructions: str, message: str) -> str:
        estimate = len((instructions + message).encode(errors="replace")) // _BYTES_IN_A_TOKEN
        if self._tally.tokens + estimate > self._budget:
            raise _OutOfBudgetError
        before = self._reader.tokens_counted
        try:
            return self._reader.reply(instructions, message)
        finally:
            counted = self._reader.tokens_counted - before
            self._tally.tokens += counted or estimate
            self._tally.is_estimate |= not counted
