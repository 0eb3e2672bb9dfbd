"""The project's model answers the tasks. The built-in drafts are there already, if it fails."""

from typing import Any

from rulewheel.domain.model_ports import Reader
from rulewheel.errors import ModelUnavailableError, OutageError, cause_of
from rulewheel.events.admission import admit
from rulewheel.events.decisions import WordingFailed
from rulewheel.events.envelope import Event
from rulewheel.ids import content_id
from rulewheel.learning.reading.ask_reader import ask
from rulewheel.learning.reading.tasks import Task
from rulewheel_streams.context import Context
from rulewheel_streams.processors.approvals import process_commands
from rulewheel_streams.reading.desk import Desk


def read_with_model(context: Context, project: str) -> None:
    if context.reader is None:
        return
    desk, is_down = Desk(context, project), False
    for id_ in desk.waiting(words_too=False):
        task = desk.task(id_)
        try:
            if not is_down:  # or each would wait out the same time limit
                _read(context, context.reader, desk, project, task)
                continue
        except (OutageError, MemoryError):
            raise
        except Exception as error:  # noqa: BLE001 - or every later command would fail on it too
            is_down = isinstance(error, ModelUnavailableError)
            context.notify(f"The model gave no wording ({cause_of(error)}). The draft stands.")
        with context.store.writing(project) as writer:
            failed = WordingFailed(proposal_id=task.proposal_id or "", reason="no usable answer")
            writer.decide([failed], context.clock())


def _read(context: Context, reader: Reader, desk: Desk, project: str, task: Task) -> None:
    def take(data: Any) -> None:
        command = desk.command_for(task, data, reader.name, reader.name)
        event = Event(
            content_id(task.id, command.model_dump_json()), project, context.clock(), command
        )
        process_commands(context, project, [admit(event)])

    ask(reader, task, take)
