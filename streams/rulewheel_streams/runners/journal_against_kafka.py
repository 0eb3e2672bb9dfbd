"""Comparing the journal with Kafka's copy of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import select

from rulewheel.batches import batches
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.log import Record
from rulewheel.events.wire import decode
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import reading
from rulewheel_projections.journal_damage import Damage, damage_against
from rulewheel_projections.sql.offsets import Offsets
from rulewheel_projections.sql.schema import outbox
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Progress
from rulewheel_streams.runners.intake import event_in

T = TypeVar("T")
_BATCH = 500


def damage_against_topics(store: Store, broker: Broker, progress: Progress) -> Iterator[Damage]:
    """In the order in which the originals were written. What has yet to be applied is no damage."""
    reached = Offsets(store.database).all()
    # Before the topic, so that a row which is published meanwhile is in one of the two.
    unsent = select(outbox.c.body).filter_by(topic=Topic.DECISIONS.value)
    bodies = [row.body for row in store.database.read(unsent.order_by(outbox.c.position))]
    done = 0
    with reading(broker) as reader:
        for topic in (Topic.VERDICTS, Topic.DECISIONS):
            for batch in reader.read(topic, {}, _BATCH):
                if topic is Topic.DECISIONS:
                    yield from _compared(
                        store, _valid(decode, (r.value for r in batch)), exact=True
                    )
                else:
                    applied = [r for r in batch if r.offset < reached.get((topic, r.partition), 0)]
                    yield from _compared(store, _valid(_as_stored, applied), exact=False)
                progress("Checking the journal", done := done + len(batch), 0)
    for some in batches(bodies, _BATCH):
        yield from _compared(store, _valid(decode, some), exact=True)


def _as_stored(record: Record) -> Event[Payload]:
    return admit(event_in(record))


def _valid(read: Callable[[T], Event[Payload]], records: Iterable[T]) -> Iterator[Event[Payload]]:
    for record in records:
        with suppress(BadInputError):  # it never reached the journal
            yield read(record)


def _compared(store: Store, events: Iterable[Event[Payload]], exact: bool) -> Iterator[Damage]:
    by_project = defaultdict(list)
    for event in events:
        by_project[event.project].append(event)
    for project, own in by_project.items():
        with store.reading(project) as state:
            found = list(damage_against(state, own, exact))
        yield from found
