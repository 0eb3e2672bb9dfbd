"""Filling Postgres from the topics: the recorded steps first, then the undecided inputs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from rulewheel.errors import BadInputError, RulewheelError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import KEPT, Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN, Forgotten, LetterTombstone
from rulewheel.events.log import Record
from rulewheel.events.operator_acts import Housekeeping
from rulewheel.events.wire import addressing_of, decode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import TopicReader, reading
from rulewheel_projections.restore import Restorer
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.offsets import Offsets, after
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context, Progress
from rulewheel_streams.metrics import stage_of
from rulewheel_streams.processors.forget import purge
from rulewheel_streams.processors.operator_acts import keep_house
from rulewheel_streams.runners.intake import process
from rulewheel_streams.runners.journal_against_kafka import compared, journaled_in
from rulewheel_streams.runners.stale_database_guard import Attachment

_BATCH = 500
# Commands come last, so that few have to wait for their proposals.
_INPUTS = (Topic.CORRECTIONS, Topic.VERDICTS, Topic.APPROVALS)
_SIGNS_OF_FORGETTING = REWRITTEN.encode(), Forgotten.model_fields["kind"].default.encode()


@dataclass(frozen=True)
class Replayed:
    steps: int
    inputs: int


@dataclass(frozen=True)
class Selection:
    """Of one project's records, or of those that were published from a time on."""

    project: str | None = None
    since: datetime | None = None


def replay(context: Context, broker: Broker, chosen: Selection, progress: Progress) -> Replayed:
    """Workers wait until the steps are back, and may then run beside the rest of it."""
    database = context.store.database
    with database.turn("replay"), reading(broker) as reader:
        topics = _Topics(reader, context.store, chosen, progress)
        # Taken first: what is deleted before this is on the kept topics, which are read next.
        deleted = {(t, part): at for t in _INPUTS for part, at in reader.beginnings(t).items()}
        # On topics that an earlier release filled, the input is all that there is of a verdict.
        none_kept = not any(reader.ends(Topic.KEPT_VERDICTS).values())
        attachment = Attachment(database, broker)
        if chosen.project and attachment.is_behind():
            attachment.detach()  # its steps may be the last ones, and hide what the others lack
        steps = _restore(context, topics)
        if chosen.project:
            return Replayed(steps, 0)
        attachment.confirm()
        bookmark, inputs = Offsets(database, "replay"), 0
        bookmark.advance(deleted)
        for topic in _INPUTS:
            starts = {part: offset for (t, part), offset in bookmark.all().items() if t is topic}
            for batch in topics.read(topic, starts):
                process(context, batch, once_stored=none_kept and topic is Topic.VERDICTS)
                bookmark.advance(after(batch))
                inputs += len(batch)
        Offsets(database).advance(bookmark.all())
        bookmark.forget()
    return Replayed(steps, inputs)


def lacking(
    store: Store, broker: Broker, chosen: Selection, progress: Progress
) -> Counter[tuple[str, Topic]]:
    """By project and topic, how many events a replay would add. It writes nothing."""
    missing: set[tuple[str, str, str | None]] = set()
    with reading(broker) as reader:
        topics = _Topics(reader, store, chosen, progress)
        for topic in (*KEPT, *(() if chosen.project else _INPUTS)):
            for batch in topics.read(topic):
                found = compared(store, journaled_in(store, batch), exact=False)
                missing |= {(d.project, d.topic, d.key) for d in found if d.fault == "missing"}
    return Counter((project, Topic(topic)) for project, topic, _ in missing)


def _restore(context: Context, topics: "_Topics") -> int:
    database = context.store.database
    # All this is on the topics already, and the guard is what a restore is about to lift.
    restorer = Restorer(store := Store(database))
    for topic in KEPT:
        for batch in topics.read(topic):
            # A guess that misses none, and saves decoding the rest twice.
            likely = [r for r in batch if any(sign in r.value for sign in _SIGNS_OF_FORGETTING)]
            restorer.heed(_events(likely, lambda _: None))
    if restorer.heeded():
        purge(context)  # the store may be a backup from before
        with database.writing() as connection:  # and a purge may have been owed when it was lost
            purges.request(connection, KEPT)
            purges.hasten(connection)
    for topic in KEPT:
        for batch in topics.read(topic):
            restorer.take(_beside_the_journal(store, _events(batch, context.notify)))
    restorer.finish()
    return restorer.restored


def _beside_the_journal(store: Store, events: Sequence[Event[Payload]]) -> list[Event[Payload]]:
    """Applies letters and operators' acts. Returns the other events."""
    others = []
    for event in events:
        if isinstance(event.data, DeadLetter):
            DeadLetters(store.database).add([event.data])
        elif isinstance(event.data, Housekeeping):
            keep_house(store, [event])
        else:
            others.append(event)
            if isinstance(event.data, LetterTombstone):  # its letter may name no project
                DeadLetters(store.database).remove([event.id])
    return others


class _Topics:
    def __init__(
        self, reader: TopicReader, store: Store, chosen: Selection, progress: Progress
    ) -> None:
        self._reader = reader
        self._project = chosen.project
        self._progress = progress
        since = chosen.since
        self._starts = {topic: reader.from_time(topic, since) for topic in KEPT if since}
        for topic, starts in self._starts.items():
            just_before = journaled_in(store, self._own(reader.tail(topic, {}, starts)))
            if any(one.fault == "missing" for one in compared(store, just_before, exact=False)):
                raise RulewheelError(
                    "this database also lacks events from before that time: give an earlier one"
                )

    def read(self, topic: Topic, starts: dict[int, int] | None = None) -> Iterator[list[Record]]:
        starts = self._reader.beginnings(topic) | (starts or self._starts.get(topic, {}))
        total, done = sum(self._reader.ends(topic).values()) - sum(starts.values()), 0
        for batch in self._reader.read(topic, starts, _BATCH):
            yield self._own(batch)
            done += len(batch)
            self._progress(f"Replaying {stage_of(topic)}", done, max(done, total))

    def _own(self, records: list[Record]) -> list[Record]:
        project = self._project
        return [r for r in records if addressing_of(r.value)[0] == project] if project else records


def _events(batch: list[Record], notify: Callable[[str], None]) -> list[Event[Payload]]:
    events = []
    for record in batch:
        try:
            events.append(decode(record.value))
        except BadInputError as error:  # if a step was lost here, the gap is reported at the end
            notify(f"Passed over {record.origin}: {error}")
    return events
