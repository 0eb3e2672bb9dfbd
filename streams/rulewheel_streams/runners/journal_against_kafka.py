"""Comparing the journal with Kafka's copy of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import select

from rulewheel.batches import batches
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import INPUTS, KEPT, Event, Payload, Topic
from rulewheel.events.identity import key_of
from rulewheel.events.log import Record
from rulewheel.events.operator_acts import Housekeeping
from rulewheel.events.wire import decode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import reading
from rulewheel_projections.journal_damage import Damage, damage_against
from rulewheel_projections.sql.offsets import Offsets
from rulewheel_projections.sql.schema import journal, outbox
from rulewheel_projections.sql.screening import screen
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Progress
from rulewheel_streams.runners.intake import event_in

_BATCH = 500


def damage_against_topics(
    store: Store, broker: Broker, progress: Progress, both_ways: bool = False
) -> Iterator[Damage]:
    """In the order in which the originals were written. What has yet to be applied is no damage.

    With `both_ways`, an event that Kafka lacks, and that a restore would lose, is `unpublished`.
    """
    database = store.database
    reached = Offsets(database).all()
    # Before the topics, so that a row which is published meanwhile is in one of the two.
    with database.reading() as connection:
        keys = connection.execute(select(*journal.c["project", "topic", "event_id"]))
        unseen = {hash(tuple(key)) for key in keys} if both_ways else set()
        kept = select(outbox).where(outbox.c.event_id.is_not(None)).order_by(outbox.c.position)
        unsent = connection.execute(kept).all()
    unseen -= {hash((row.project, row.topic, row.event_id)) for row in unsent}
    done = 0
    with reading(broker) as reader:
        for topic in (Topic.VERDICTS, *KEPT):
            handled = {part: end for (t, part), end in reached.items() if t is topic}
            for batch in reader.read(topic, {}, _BATCH, None if topic in KEPT else handled):
                events = journaled_in(store, batch)
                yield from compared(store, events, exact=topic in KEPT)
                if topic in KEPT:
                    unseen -= {hash((e.project, e.data.TOPIC.value, key_of(e))) for e in events}
                progress("Checking the journal", done := done + len(batch), 0)
    records = (Record(Topic.DECISIONS, 0, 0, row.record.encode()) for row in unsent if row.record)
    for some in batches(records, _BATCH):
        yield from compared(store, journaled_in(store, some), exact=True)
    for row in database.read(select(*journal.c["project", "topic", "event_id"])) if unseen else ():
        if hash(tuple(row)) in unseen:
            yield Damage(row.project, "unpublished", row.topic, row.event_id)


def journaled_in(store: Store, records: Iterable[Record]) -> list[Event[Payload]]:
    """Those of their events that belong in the journal, as they would be stored."""
    events = []
    for record in records:
        with suppress(BadInputError):
            if record.topic in INPUTS:
                screen(store, event := event_in(record), datetime.now(UTC))
                events.append(admit(event))
            else:
                events.append(decode(record.value))
    return [one for one in events if not isinstance(one.data, DeadLetter | Housekeeping)]


def compared(store: Store, events: Iterable[Event[Payload]], exact: bool) -> Iterator[Damage]:
    by_project = defaultdict(list)
    for event in events:
        by_project[event.project].append(event)
    for project, own in by_project.items():
        with store.reading(project) as state:
            found = list(damage_against(state, own, exact))
        yield from found
