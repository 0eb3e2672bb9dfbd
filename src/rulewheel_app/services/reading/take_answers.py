"""Listing a project's tasks, and verifying and recording a reader's answers."""

from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value
from rulewheel.errors import RulewheelError
from rulewheel.events.forget import forgetting_spare
from rulewheel.learning.reading.instructions import answer_schema, instructions
from rulewheel.learning.reading.tasks import Task
from rulewheel_app.services.review.replay.past import Past, past_of
from rulewheel_app.services.review.replay.replay_checks import replay
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.reading.desk import Desk
from rulewheel_streams.reading.reading_log import ReadingLog, Way

# No rule that a person means would stop this share of all that agents did.
_TOO_BROAD, _ENOUGH_ACTIONS = 0.4, 100


class Tasks(Value):
    """`total` counts those that were left out too."""

    instructions: str
    schema_: dict[str, Any]
    items: list[dict[str, Any]]
    total: int

    def as_sent(self) -> dict[str, Any]:
        return {name.rstrip("_"): value for name, value in self}


class Reading:
    """On leaving it, the proposals exist, and the prompts that taught nothing are forgotten."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._desk = Desk(workspace.deployment.context, workspace.project)
        self._answered = workspace.bookmarks("answered")
        self._open = ExitStack()
        self._has_answers = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()
        if self._has_answers:
            forget_spare_prompts(self._workspace)
            self._workspace.deployment.settle(self._workspace.project)

    def waiting(self) -> list[str]:
        return self._desk.waiting()

    def task(self, id_: str) -> Task:
        """Raises NotFoundError."""
        return self._desk.task(id_)

    def tasks(self, most: int | None = None, newest_first: bool = False) -> Tasks:
        waiting = self._desk.waiting(newest_first=newest_first)
        items = [task.as_sent() for task in self._desk.tasks(waiting[:most])]
        return Tasks(
            instructions=instructions(), schema_=answer_schema(), items=items, total=len(waiting)
        )

    def was_answered(self, id_: str) -> bool:
        return id_ in self._answered.all()

    def answer(self, task: Task, data: Any, reader: str, way: Way = "answers") -> None:
        """Raises BadInputError, in words that let the reader mend it."""
        workspace = self._workspace
        log = ReadingLog(workspace.deployment.context, workspace.project, reader, way)
        with log.noting_failure(task, is_final=way == "answers"):
            command = self._desk.command_for(task, data, workspace.actor, reader, self._objection)
        self._has_answers = True
        workspace.carry_out(command)
        self._answered.put({task.id: reader})
        log.answered(task, command)

    @cached_property
    def _past(self) -> Past:
        return self._open.enter_context(past_of(self._workspace))

    def _objection(self, content: RuleContent) -> str | None:
        if not (content.check.watches_conduct and self._past.chats):
            return None
        (found,) = replay([content], Past(self._past.chats), seconds=0.5)
        if found.others < _ENOUGH_ACTIONS or found.others_stopped < _TOO_BROAD * found.others:
            return None
        return (
            f"would have stopped {found.others_stopped:,} of {found.others:,} past actions that "
            "nobody corrected. Narrow it, or leave the check out."
        )


def forget_spare_prompts(workspace: Workspace) -> None:
    """All at once, since each time folds the project again."""
    with workspace.reading() as state:
        spare = state.readings.spare()
    for command in forgetting_spare(spare):
        workspace.carry_out(command)


def pending_digests(workspace: Workspace) -> dict[str, str]:
    """By proposal, the best supported first. Two of these show what answers have changed."""
    with workspace.reading() as state:
        return {one.id: one.digest for one in state.proposals.having(Status.PENDING)}


def require_own_journal(workspace: Workspace) -> None:
    settings = workspace.deployment.settings
    if settings.server_url and not settings.database_url:
        raise RulewheelError(
            "the team's server keeps the tasks. Its `model` reads them, or a maintainer does there"
        )
