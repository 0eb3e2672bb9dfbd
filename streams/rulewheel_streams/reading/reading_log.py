"""How far each reader has come, for whoever watches from another process."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from rulewheel.errors import BadInputError, ModelUnavailableError, NotFoundError
from rulewheel.events.answers import AnswerOnProposal, AnswerOnWords, ReaderCommand
from rulewheel.learning.reading.tasks import Task
from rulewheel.text.redaction import redact
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.database import Database
from rulewheel_streams.context import Context

Way = Literal["learn", "model", "answers"]
SILENCE = timedelta(minutes=20)  # longer than any one task may take
_MOST_TASKS, _MOST_REFUSALS, _LONGEST = 20, 3, 600
_QUOTED = re.compile(r'".*"|`.*`|(?<!\w)\'.*\'(?!\w)', re.DOTALL)


class LoggedTask(BaseModel):
    """It names its evidence and its proposals by id alone."""

    id: str
    kind: str
    file: str | None
    size: int
    state: Literal["reading", "read", "refused", "no reply"] = "reading"
    refusals: list[str] = []
    lessons: int = 0
    correction_ids: list[str] = []
    proposal_id: str | None = None


class Run(BaseModel):
    """`tasks` are the latest. Only `learn` has an end: the others read as tasks come."""

    reader: str
    way: Way
    heard_at: datetime
    answered: int = 0
    tokens: int = 0
    is_over: bool = False
    stopped: str | None = None
    tasks: list[LoggedTask] = []


def runs_of(database: Database, project: str) -> list[Run]:
    """Each reader's latest, the newest first."""
    runs = map(Run.model_validate_json, _shelf(database, project).all().values())
    return sorted(runs, key=lambda run: run.heard_at, reverse=True)


def erase_runs(database: Database, project: str) -> None:
    """A refusal may quote what is being forgotten."""
    _shelf(database, project).clear()


class ReadingLog:
    def __init__(self, context: Context, project: str, reader: str, way: Way) -> None:
        self._clock, self._shelf = context.clock, _shelf(context.store.database, project)
        self._reader, self._way = reader[:256], way

    @contextmanager
    def _changing(self) -> Iterator[Run]:
        now, stored = self._clock(), self._shelf.all().get(self._reader)
        run = Run.model_validate_json(stored) if stored else None
        if not run or run.is_over or run.way != self._way or now - run.heard_at > SILENCE:
            run = Run(reader=self._reader, way=self._way, heard_at=now)
        yield run
        run.heard_at, run.tasks = now, run.tasks[-_MOST_TASKS:]
        self._shelf.put({self._reader: run.model_dump_json()})

    def begin(self) -> None:
        run = Run(reader=self._reader, way=self._way, heard_at=self._clock())
        self._shelf.put({self._reader: run.model_dump_json()})

    def reads(self, task: Task, tokens: int = 0) -> None:
        with self._changing() as run:
            run.tokens, _entry(run, task).state = tokens, "reading"

    @contextmanager
    def noting_failure(self, task: Task, is_final: bool = True) -> Iterator[None]:
        try:
            yield
        except (BadInputError, ModelUnavailableError) as error:
            self._failed(task, error, is_final)
            raise
        except NotFoundError:  # another reader was faster
            with self._changing() as run:
                run.tasks = [one for one in run.tasks if one.id != task.id]
            raise

    def _failed(self, task: Task, error: Exception, is_final: bool) -> None:
        with self._changing() as run:
            entry, said = _entry(run, task), redact(str(error))[:_LONGEST]
            if is_final:
                entry.state = "refused" if isinstance(error, BadInputError) else "no reply"
            entry.refusals = list(dict.fromkeys([*entry.refusals, said]))[-_MOST_REFUSALS:]

    def answered(self, task: Task, answer: ReaderCommand) -> None:
        with self._changing() as run:
            entry = _entry(run, task)
            run.answered, entry.state = run.answered + 1, "read"
            # Prompts that taught nothing are now forgotten, and no quotation may outlive them.
            entry.refusals = [_QUOTED.sub("…", said) for said in entry.refusals]
            if isinstance(answer, AnswerOnWords):
                entry.lessons = len(answer.lessons)
                entry.correction_ids = [one.evidence[0].correction_id for one in answer.lessons]
            elif isinstance(answer, AnswerOnProposal) and answer.content:
                entry.lessons, entry.proposal_id = 1, answer.proposal_id

    def end(self, stopped: str | None = None, tokens: int = 0) -> None:
        with self._changing() as run:
            run.is_over, run.stopped, run.tokens = True, stopped, tokens
            run.tasks = [one for one in run.tasks if one.state != "reading"]


def described(task: Task) -> LoggedTask:
    evidence = task.evidence or ()
    file = evidence[0].file if evidence else None
    return LoggedTask(id=task.id, kind=task.kind, file=file, size=len(evidence or task.edits or ()))


def _entry(run: Run, task: Task) -> LoggedTask:
    """It becomes the latest. One that was left unfinished went to another reader."""
    entry = next((one for one in run.tasks if one.id == task.id), None) or described(task)
    run.tasks = [*(one for one in run.tasks if one is not entry and one.state != "reading"), entry]
    return entry


def _shelf(database: Database, project: str) -> Bookmarks:
    return Bookmarks(database, project, "reading log")
