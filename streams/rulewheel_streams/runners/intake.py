"""From records to events, and from events to a processor, so that no bad one stops the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from rulewheel.errors import BadInputError, OutageError, cause_of
from rulewheel.events.admission import admit
from rulewheel.events.dead_letter import dead_letter
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN, ForgetText, Tombstone
from rulewheel.events.identity import Identity
from rulewheel.events.log import Record
from rulewheel.events.operator_acts import Housekeeping
from rulewheel.events.size_limit import decode_within_limit
from rulewheel.events.wire import addressing_of, encode
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.screening import owner_of, screen
from rulewheel_streams.context import Context
from rulewheel_streams.metrics import PROCESSING, count_events, stage_of
from rulewheel_streams.processors.corrections import process_corrections
from rulewheel_streams.processors.forget import process_any_commands
from rulewheel_streams.processors.operator_acts import keep_house
from rulewheel_streams.processors.verdicts import process_verdicts

# Each takes one project's events, applies all or none, and returns how many were new.
_PROCESSORS: dict[Topic, Callable[[Context, str, Sequence[Event[Any]]], int]] = {
    Topic.APPROVALS: process_any_commands,
    Topic.CORRECTIONS: process_corrections,
    Topic.VERDICTS: process_verdicts,
}

# Of a record that is no JSON. Redaction cannot see through it.
_BASE64 = re.compile(r'(?<="data_base64")\s*:\s*"[^"]*')

Batch = list[tuple[Record, Event[Payload]]]


def process(
    context: Context, records: Sequence[Record], admitted: bool = False, once_stored: bool = False
) -> None:
    """When it returns, each record is in the journal or is a dead letter. Safe to repeat.

    `admitted` says that only Rulewheel wrote to the log, so that all is redacted already.
    `once_stored` says that they may be the only copies of what a lost journal held.
    """
    batches: dict[tuple[Topic, str], Batch] = defaultdict(list)
    letters, chores = [], []
    for record in records:
        project = None
        try:
            event = event_in(record)
            project = event.project  # so that its letter is forgotten with the project
            if not admitted:
                _screen(context, event, once_stored)
                event = admit(event, len(record.value))
            if isinstance(event.data, Housekeeping):
                chores.append(event)
            else:
                batches[record.topic, project].append((record, event))
        except (OutageError, MemoryError):
            raise
        except Exception as error:  # noqa: BLE001 - or the same record would stop every worker
            text = _BASE64.sub("", record.value[:8192].decode(errors="replace"))
            count_events(record.topic, "dead_letter", 1)
            letter = dead_letter(project, record.origin, cause_of(error), text, context.clock())
            named, sent = addressing_of(record.value)
            owner = owner_of(context.store, named)
            letters.append(
                letter.model_copy(update={"project": owner, "sent_as": sent and sent.mark})
            )
    if letters:
        context.store.guard()  # until a restore, a letter that was forgotten would pass for new
        context.set_aside(letters)
    keep_house(context.store, chores)
    for batch in batches.values():
        _process(context, batch)


def _screen(context: Context, event: Event[Payload], once_stored: bool) -> None:
    try:
        screen(context.store, event, context.clock())
    except BadInputError:
        letters = DeadLetters(context.store.database)
        if not once_stored or letters.sent_as(Identity(event.source, event.id)):
            raise


def event_in(record: Record) -> Event[Payload]:
    """Raises BadInputError."""
    event = decode_within_limit(record.value)
    if event.data.TOPIC is not record.topic:
        # Otherwise anyone who may report a correction could approve a rule.
        raise BadInputError(f"{event.data.TYPE} belongs on {event.data.TOPIC}")
    if isinstance(event.data, Tombstone | ForgetText):
        raise BadInputError(f"only Rulewheel's processors write {event.data.TYPE}")
    if event.source == REWRITTEN:
        raise BadInputError(f"only Rulewheel's processors write as {REWRITTEN}")
    return event


def _process(context: Context, batch: Batch) -> None:
    record, event = batch[0]
    try:
        with PROCESSING.labels(stage_of(record.topic)).time():
            added = _PROCESSORS[record.topic](context, event.project, [one for _, one in batch])
    except (OutageError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - the cause is kept, with the event, in its letter
        if len(batch) > 1:  # halve it until the event at fault stands alone
            _process(context, batch[: len(batch) // 2])
            _process(context, batch[len(batch) // 2 :])
            return
        reason, text = cause_of(error), encode(event).decode()
        letter = dead_letter(event.project, record.origin, reason, text, context.clock(), text)
        sent_as = Identity(event.source, event.id).mark
        context.set_aside([letter.model_copy(update={"sent_as": sent_as})])
        count_events(record.topic, "dead_letter", 1)
    else:
        count_events(record.topic, "applied", added)
        count_events(record.topic, "duplicate", len(batch) - added)
