"""Filling Postgres from the topics: the recorded steps first, then the undecided inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN
from rulewheel.events.log import Record
from rulewheel.events.wire import decode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import TopicReader, reading
from rulewheel_projections.restore import Restorer
from rulewheel_projections.sql.offsets import Offsets, after
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context, Progress
from rulewheel_streams.metrics import stage_of
from rulewheel_streams.processors.forget import purge
from rulewheel_streams.processors.operator_acts import keep_house
from rulewheel_streams.runners.intake import process
from rulewheel_streams.runners.stale_database_guard import Attachment

_BATCH = 500
# Commands come last, so that few have to wait for their proposals.
_INPUTS = (Topic.CORRECTIONS, Topic.VERDICTS, Topic.APPROVALS)


@dataclass(frozen=True)
class Replayed:
    steps: int
    inputs: int


def replay(context: Context, broker: Broker, progress: Progress) -> Replayed:
    """Workers wait until the steps are back, and may then run beside the rest of it."""
    database = context.store.database
    with database.turn("replay"), reading(broker) as reader:
        # First, so that no token is let in again and no letter comes back, even for a moment.
        approvals = partial(_read, reader, Topic.APPROVALS, {}, progress)
        approvals(lambda batch: keep_house(database, _events(batch, lambda _: None)))
        # These steps are on the topic already, and the guard is what this is about to lift.
        restorer = Restorer(Store(database))
        decisions = partial(_read, reader, Topic.DECISIONS, {}, progress)
        decisions(lambda batch: restorer.heed(_events(_maybe_rewritten(batch), lambda _: None)))
        if restorer.heeded():
            purge(context)  # the store may be a backup from before
        decisions(lambda batch: restorer.take(_events(batch, context.notify)))
        restorer.finish()
        Attachment(database, broker).confirm()

        bookmark, inputs = Offsets(database, "replay"), 0

        def apply(batch: list[Record]) -> None:
            process(context, batch)
            bookmark.advance(after(batch))

        for topic in _INPUTS:
            starts = {part: offset for (t, part), offset in bookmark.all().items() if t is topic}
            inputs += _read(reader, topic, starts, progress, apply)
        Offsets(database).advance(bookmark.all())
        bookmark.forget()
    return Replayed(restorer.restored, inputs)


def _read(
    reader: TopicReader,
    topic: Topic,
    starts: dict[int, int],
    progress: Progress,
    take: Callable[[list[Record]], None],
) -> int:
    total, done = sum(reader.ends(topic).values()) - sum(starts.values()), 0
    for batch in reader.read(topic, starts, _BATCH):
        take(batch)
        done += len(batch)
        progress(f"Replaying {stage_of(topic)}", done, max(done, total))
    return done


def _maybe_rewritten(batch: list[Record]) -> list[Record]:
    """A guess that misses none, and saves decoding the rest twice."""
    return [record for record in batch if REWRITTEN.encode() in record.value]


def _events(batch: list[Record], notify: Callable[[str], None]) -> list[Event[Payload]]:
    events = []
    for record in batch:
        try:
            events.append(decode(record.value))
        except BadInputError as error:  # if a step was lost here, the gap is reported at the end
            notify(f"Passed over {record.origin}: {error}")
    return events
