"""The project's model answers a few tasks. Those that it does not answer go on waiting."""

from datetime import timedelta
from time import monotonic
from typing import Any

from rulewheel.domain.model_ports import Reader
from rulewheel.errors import ModelUnavailableError, NotFoundError, OutageError, cause_of
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event
from rulewheel.events.forget import forgetting_spare
from rulewheel.events.inputs import Command
from rulewheel.ids import content_id
from rulewheel.learning.reading.ask_reader import ask
from rulewheel_streams.context import Context
from rulewheel_streams.processors.forget import process_any_commands
from rulewheel_streams.reading.desk import Desk
from rulewheel_streams.reading.reader_notes import ReaderNotes
from rulewheel_streams.reading.reading_log import ReadingLog

# A command may be waiting for the pass.
_MOST_TASKS, _MOST_SECONDS = 10, 20
_REST = timedelta(minutes=5)


def read_with_model(context: Context, project: str) -> None:
    if (reader := context.reader) is None:
        return
    notes = ReaderNotes(context, project, reader)
    if notes.is_resting:
        return
    desk = Desk(context, project, without=notes.given_up())
    waiting = desk.waiting(words_too=notes.has_consent)
    if not notes.knows_of_consent and desk.waiting() != waiting:
        notes.note_told_of_consent()
        context.notify(
            f"What people said is not sent to {reader.recipient} until a person agrees: "
            f"run `rulewheel --project {project} learn`."
        )
    unanswered, end = notes.unanswered(), monotonic() + _MOST_SECONDS
    waiting.sort(key=lambda id_: unanswered.get(id_, ""))  # one slow task must not block the rest
    for done, id_ in enumerate(waiting):
        if notes.is_resting:
            break
        if done == _MOST_TASKS or monotonic() > end:
            context.notify("More tasks wait for the model. `rulewheel learn` reads them now.")
            break
        _try(context, project, reader, desk, notes, id_)
    if waiting:
        _forget_spare_prompts(context, project)


def _try(
    context: Context, project: str, reader: Reader, desk: Desk, notes: ReaderNotes, id_: str
) -> None:
    def take(data: Any) -> None:
        with log.noting_failure(task, is_final=False):
            command = desk.command_for(task, data, reader.name, reader.name)
        _carry_out(context, project, command, id_)
        log.answered(task, command)

    parts, log = [id_], ReadingLog(context, project, reader.name, "model")
    try:
        task = desk.task(id_)
        parts += (each.correction_id for each in task.evidence or ())
        log.reads(task)
        with log.noting_failure(task):
            ask(reader, task, take)
    except NotFoundError:
        return  # another reader was faster
    except ModelUnavailableError as error:
        notes.note_unanswered(id_)
        notes.rest(_REST)  # or every command would wait out the same time limit
        context.notify(f"The model gave no answer ({error}). Its tasks wait, and the drafts stand.")
    except (OutageError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - or every later command would fail on it too
        notes.give_up(parts)
        context.notify(
            f"The model gave no usable answer to task {id_} ({cause_of(error)}). "
            "`rulewheel learn` tries it again."
        )


def _forget_spare_prompts(context: Context, project: str) -> None:
    with context.store.reading(project) as state:
        spare = state.readings.spare()
    for command in forgetting_spare(spare):
        _carry_out(context, project, command)


def _carry_out(context: Context, project: str, command: Command, occasion: str = "") -> None:
    id_ = content_id(occasion, command.model_dump_json())
    process_any_commands(context, project, [admit(Event(id_, project, context.clock(), command))])
