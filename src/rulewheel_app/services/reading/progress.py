"""What waits for a reader, who reads, and what has come of it."""

from dataclasses import dataclass
from datetime import datetime

from rulewheel.domain.proposals import Proposal
from rulewheel.learning.reading.tasks import Task
from rulewheel.publication.offer import offered
from rulewheel_app.services.reading.choose_reader import notes_on
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import counted
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.reading.desk import Desk
from rulewheel_streams.reading.reading_log import SILENCE, LoggedTask, Run, described, runs_of

_TASKS_SHOWN, _SAMPLES = 5, 2
_WAYS = {
    "learn": "Started by `rulewheel learn`",
    "model": "The project's `model`, which reads as tasks come",
    "answers": "Answers that it sends from a conversation or a file",
}


@dataclass(frozen=True)
class WaitingTask:
    subject: str
    samples: list[str]


@dataclass(frozen=True)
class ReadTask:
    subject: str
    state: str
    refusals: list[str]
    lessons: int
    proposals: list[Proposal]


@dataclass(frozen=True)
class RunView:
    """`total` counts what it has read, and all that still waits. `tasks` has the latest first."""

    reader: str
    way: str
    state: str
    heard_at: datetime
    answered: int
    total: int
    tokens: int
    stopped: str | None
    tasks: list[ReadTask]


@dataclass(frozen=True)
class ReadingProgress:
    waiting: int
    first_waiting: list[WaitingTask]
    next_step: str
    runs: list[RunView]


def count_waiting(workspace: Workspace) -> int:
    return len(Desk(workspace.deployment.context, workspace.project).waiting())


def progress_of(workspace: Workspace) -> ReadingProgress:
    deployment = workspace.deployment
    waiting = (desk := Desk(deployment.context, workspace.project)).waiting()
    first = [
        WaitingTask(_subject(described(one)), _samples(one))
        for one in desk.tasks(waiting[:_TASKS_SHOWN])
    ]
    logged = runs_of(deployment.database, workspace.project)
    with workspace.reading() as state:
        runs = [_view(state, run, len(waiting), deployment.clock()) for run in logged]
    return ReadingProgress(len(waiting), first, _next_step(workspace, runs), runs)


def _next_step(workspace: Workspace, runs: list[RunView]) -> str:
    if reading := [run.reader for run in runs if run.state == "reading"]:
        return f"{reading[0]} is reading them."
    if (model := workspace.deployment.context.reader) is None:
        return "Nobody is reading. Run `rulewheel learn`, or type `/rulewheel learn` to your agent."
    if not (notes := notes_on(workspace, model)).has_consent:
        return (
            f"{model.name} reads what people said once one of them agrees: run `rulewheel learn`."
        )
    later = "tries again in a few minutes" if notes.is_resting else "reads a few at a time"
    return f"{model.name} {later}. `rulewheel learn` reads them all now."


def _view(state: Project, run: Run, waiting: int, now: datetime) -> RunView:
    is_busy = run.way == "learn" or any(one.state == "reading" for one in run.tasks)
    if is_busy and not run.is_over:
        doing = "reading" if now - run.heard_at < SILENCE else "silent"
    else:
        doing = "stopped" if run.stopped else "idle" if waiting and not run.is_over else "finished"
    return RunView(
        reader=run.reader,
        way=_WAYS[run.way],
        state=doing,
        heard_at=run.heard_at,
        answered=run.answered,
        total=run.answered + waiting,
        tokens=run.tokens,
        stopped=run.stopped,
        tasks=[
            ReadTask(_subject(one), one.state, one.refusals, one.lessons, _proposals(state, one))
            for one in reversed(run.tasks)
        ],
    )


def _proposals(state: Project, task: LoggedTask) -> list[Proposal]:
    summaries = filter(None, map(state.corrections.get, task.correction_ids))
    ids = [task.proposal_id, *(one.proposal_id for one in summaries)]
    for _, cluster_id, _ in state.edits.of_corrections(task.correction_ids):
        if cluster := state.clusters.get(cluster_id):  # a remark may teach several lessons
            ids.append(cluster.proposal_id)
    found = map(state.proposals.get, filter(None, dict.fromkeys(ids)))
    return [offered(one) for one in found if one]


def _samples(task: Task) -> list[str]:
    if task.draft:
        return [task.draft["statement"]]
    return [one.text for one in (task.evidence or ())[:_SAMPLES]]


def _subject(task: LoggedTask) -> str:
    if task.kind == "edits":
        return "The wording of a rule that was drafted from code"
    if task.file:
        return f"{counted(task.size, 'directive')} of {task.file}"
    return counted(task.size, "remark")
