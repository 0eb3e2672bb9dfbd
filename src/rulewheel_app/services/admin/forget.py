"""Forgetting corrections, or a whole project: what that would cost, and doing it."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from pydantic import Field

from rulewheel.batches import batches
from rulewheel.decisions.quotations import texts_in
from rulewheel.decisions.text_erasure import TextErasure
from rulewheel.domain.proposals import Status
from rulewheel.domain.values import Value
from rulewheel.errors import NotFoundError, OutageError, WrongCallError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import INPUTS, Event, Topic
from rulewheel.events.forget import (
    MOST_FORGOTTEN_AT_ONCE,
    ForgetCorrections,
    ForgetProject,
    ForgetText,
    Forgotten,
)
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.learning.splitting.edits import changed_files
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.local.place import folders_in
from rulewheel_app.local.rule_files import noted_project
from rulewheel_app.local.thesaurus_files import latest_file
from rulewheel_app.services.admin.dead_letters import discard
from rulewheel_app.services.spool import erase_hook_files as hooks
from rulewheel_app.services.spool.foreground import take_spool
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.forget import forget_text, plan, plan_text, still_held, without_text
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.queues import Queues
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.reading.reading_log import erase_runs

_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')
# A purge falls due by a worker's clock, which may be ahead of this one.
_CLOCK_SKEW = timedelta(minutes=1)


class Loss(Value):
    """What goes. It names things by their ids alone, so that it is safe to log."""

    project: str
    whole_project: bool
    corrections: int
    correction_ids: tuple[str, ...] = Field((), description="Empty for a whole project.")
    erased_rule_ids: tuple[str, ...]
    kept_rule_ids: tuple[str, ...] = Field((), description="They lose evidence and examples.")
    withdrawn_proposal_ids: tuple[str, ...]
    other_records: int = Field(
        0, description="Events, letters and hooks' files that hold the text."
    )
    complete_by: datetime | None = Field(None, description="When Kafka too will have lost it.")


def catch_up(workspace: Workspace) -> None:
    """What is still on its way can then be named, and goes with the rest."""
    if workspace.folder:
        take_spool(workspace, workspace.folder)
    workspace.settle_all()


def loss_of_project(workspace: Workspace) -> Loss:
    with workspace.reading() as state:
        if not _is_known(workspace, state):
            raise NotFoundError(f"there is no project {state.name} here: nothing was forgotten")
        return Loss(
            project=workspace.project,
            whole_project=True,
            corrections=state.corrections.total(),
            erased_rule_ids=tuple(state.rules.by_id(retired_too=True)),
            withdrawn_proposal_ids=tuple(one.id for one in state.proposals.having(Status.PENDING)),
        )


def loss_of(workspace: Workspace, prefixes: Sequence[str], containing: str | None = None) -> Loss:
    """Of the corrections with these ids, and of those that hold the text."""
    if containing is not None and not containing.strip():
        raise WrongCallError("the text to look for is empty")
    text = TextErasure(containing) if containing else None
    with workspace.reading() as state:
        ids = {_full_id(state, prefix) for prefix in prefixes}
        holding = _holding(state, text) if text else set()
        erasure = plan(state, ids := state.corrections.with_their_rows(ids | holding))
        beyond = (
            plan_text(state, text, workspace.actor) if text else Forgotten(actor=workspace.actor)
        )
        others = sum(1 for _ in without_text(state, text)) if text else 0
    if text:
        others += len(_letters_holding(workspace, text))
        others += sum(
            len(hooks.files_holding(home, workspace.project, text.is_in))
            for home in _homes(workspace)
        )
        if not (holding or others):
            raise NotFoundError(f"no record of project {workspace.project} holds that text")
    erased = {*erasure.retired_ids, *beyond.retired_ids}
    return Loss(
        project=workspace.project,
        whole_project=False,
        corrections=len(ids),
        correction_ids=tuple(sorted(ids)),
        erased_rule_ids=tuple(sorted(erased)),
        kept_rule_ids=tuple(sorted({*erasure.trail.rule_ids, *beyond.rule_ids} - erased)),
        withdrawn_proposal_ids=tuple(sorted({*erasure.withdrawn_ids, *beyond.withdrawn_ids})),
        other_records=others,
    )


def forget(workspace: Workspace, loss: Loss, containing: str | None = None) -> Loss:
    """When it returns, search and the graph have followed, unless a notice said otherwise."""
    deployment, actor, ids = workspace.deployment, workspace.actor, loss.correction_ids
    cleared = None if loss.whole_project else ids
    # First, while the journal still says which conversations and files they came from.
    clear_home(workspace, cleared)
    if loss.whole_project:
        workspace.carry_out(ForgetProject(actor=actor))
    for some in map(tuple, batches(ids, MOST_FORGOTTEN_AT_ONCE)):
        workspace.carry_out(ForgetCorrections(actor=actor, correction_ids=some))
    if containing:
        _forget_text(workspace, TextErasure(containing))
    erase_runs(deployment.database, workspace.project)
    clear_home(workspace, cleared)  # a hook may have copied the rules again meanwhile
    deployment.settle(workspace.project)
    deployment.search(workspace.project)
    deployment.graph(workspace.project)
    if not deployment.settings.kafka_servers:
        return loss
    return loss.model_copy(update={"complete_by": datetime.now(UTC) + purges.PROMISED})


def await_kafka(workspace: Workspace) -> None:
    """Until the workers have seen that the topics hold none of what has been forgotten."""
    from rulewheel_app.deployment.kafka_log import count_down

    database, soon = workspace.deployment.database, datetime.now(UTC) + _CLOCK_SKEW

    def left() -> int:
        return sum(one.due_at <= soon for one in purges.owed(database))

    if not count_down(left, purges.PROMISED.total_seconds()):
        raise OutageError("it is forgotten, but Kafka still holds it: see the workers' logs")


def clear_home(workspace: Workspace, correction_ids: Sequence[str] | None) -> None:
    """Of the copies of the rules, and of what these corrections came from. None is all of them."""
    home, project = workspace.deployment.settings.home, workspace.project
    if correction_ids is None:
        hooks.forget_project(home, project)
    else:
        with workspace.reading() as state:
            held = list(still_held(state, correction_ids))
        conversations = {one.conversation for one in held if one.conversation}
        paths = {file.path for one in held for file in changed_files(one.content)}
        hooks.forget_conversations(home, project, conversations, paths)
    if (thesaurus := latest_file(home, project)).exists():
        thesaurus.unlink()
        workspace.deployment.notify(
            "The thesaurus is gone: `rulewheel learn compile` makes it again."
        )


def _forget_text(workspace: Workspace, text: TextErasure) -> None:
    """Here and not by a worker, since a command that held the text would be kept for ever."""
    from rulewheel_streams.processors.forget import purge

    deployment, letters = workspace.deployment, _letters_holding(workspace, text)
    for home in _homes(workspace):
        hooks.remove_text(home, workspace.project, text.is_in)
    discard(workspace, letters)
    command = Event(
        uuid4().hex[:16], workspace.project, deployment.clock(), ForgetText(actor=workspace.actor)
    )
    with deployment.store.writing(workspace.project) as writer:
        forget_text(writer, text, [one.id for one in letters], command)
    purge(deployment.context)


def _letters_holding(workspace: Workspace, text: TextErasure) -> list[DeadLetter]:
    """An excerpt is raw JSON, in which the text may be escaped."""
    return [
        one
        for one in workspace.deployment.dead_letters.of(workspace.project, ownerless_too=True)
        if any(
            text.is_in(held) or text.is_in(_ESCAPE.sub(_unescaped, held)) for held in texts_in(one)
        )
    ]


def _unescaped(escapes: re.Match[str]) -> str:
    return str(json.loads(f'"{escapes[0]}"'))


def _homes(workspace: Workspace) -> set[str]:
    home = workspace.deployment.settings.home
    return {str(home), hook_home(home, workspace.folder or Path.cwd())}


def _is_known(workspace: Workspace, state: Project) -> bool:
    """Steps do not count: the daily sweep writes one for any project that is named."""
    home = hook_home(workspace.deployment.settings.home, workspace.folder or Path.cwd())
    return (
        any(next(state.journal.events(topic), None) for topic in INPUTS)
        or bool(state.proposals.count(None) or Queues(state.connection, state.name).letters(None))
        or state.name in map(noted_project, folders_in(home))
    )


def _full_id(state: Project, prefix: str) -> str:
    """To forget one again is allowed: it finishes whatever was interrupted."""
    if prefix.isprintable() and state.journal.forgotten(Topic.CORRECTIONS, [prefix]):
        return prefix
    return state.corrections.full_id(prefix)


def _holding(state: Project, text: TextErasure) -> set[str]:
    return {
        event.id
        for event in state.journal.events(Topic.CORRECTIONS)
        if isinstance(event.data, CorrectionCaptured)
        and any(map(text.is_in, _texts_of(event.data)))
    }


def _texts_of(correction: CorrectionCaptured) -> Iterator[str]:
    """Without Rulewheel's own labels, or "question" would find whatever that signal fired on."""
    content = correction.content.model_dump(exclude={"correction_type"})
    return texts_in([content, correction.model_dump(exclude={"content", "signals"})])
