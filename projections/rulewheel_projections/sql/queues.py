"""A project's events outside the journal: in the inbox, the outbox and the dead letters."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from sqlalchemy import Connection, delete, select

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.identity import key_of
from rulewheel.events.wire import decode
from rulewheel_projections.sql.arrivals import arrivals
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.outbox import withdraw
from rulewheel_projections.sql.schema import dead_letters, discarded_letters, inbox
from rulewheel_projections.sql.statements import insert_rows

_Places = dict[tuple[Topic, str], list[int]]


class Queues:
    """Within the transaction that forgets."""

    def __init__(self, connection: Connection, project: str) -> None:
        self._connection = connection
        self._project = project

    def waiting(self) -> list[Event[Payload]]:
        """With the ids that they would be stored under."""
        return list(self._in_inbox().values())

    def drop(self, events: Sequence[Event[Payload]]) -> None:
        """Every copy of an event with one of their keys."""
        keys = {(event.data.TOPIC, key_of(event)) for event in events}
        if copies := [place for key in keys for place in self._unhandled.get(key, ())]:
            self._connection.execute(delete(inbox).where(inbox.c.position.in_(copies)))
        for topic in {topic for topic, _ in keys}:
            own = [key for its_topic, key in keys if its_topic is topic]
            withdraw(self._connection, topic, own, project=self._project)
        if ids := [id_ for topic, id_ in keys if topic is Topic.DEAD_LETTERS]:
            self._drop_letters(ids)

    def letters(self, event_ids: Collection[str] | None) -> list[str]:
        """The ids of those that hold one of these events, or all of the project's."""
        letters = self._letters()
        return sorted(one.id for one in letters if event_ids is None or _holds(one, event_ids))

    def set_aside(self) -> list[Event[Payload]]:
        """The events that a processor failed on."""
        return self._as_stored([decode(one.event) for one in self._letters() if one.event])

    def _drop_letters(self, ids: Sequence[str]) -> None:
        """Those of no project too. Only a discard keeps a replay from making one of them again."""
        owner = dead_letters.c.project
        letters = delete(dead_letters).where(dead_letters.c.id.in_(ids))
        self._connection.execute(letters.where((owner == self._project) | owner.is_(None)))
        withdraw(self._connection, Topic.DEAD_LETTERS, ids)
        insert_rows(self._connection, discarded_letters, ("id",), [(id_,) for id_ in ids])

    def _as_stored(self, events: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        """In their order."""
        journal = Journal(self._connection, self._project)
        by_topic = {
            topic: iter(arrivals(journal, [e for e in events if e.data.TOPIC is topic]))
            for topic in Topic
        }
        return [next(by_topic[event.data.TOPIC]).event for event in events]

    def _in_inbox(self) -> dict[int, Event[Payload]]:
        query = select(inbox.c.position, inbox.c.body).filter_by(project=self._project)
        bodies = dict(self._connection.execute(query.order_by(inbox.c.position)).all())
        return dict(zip(bodies, self._as_stored(list(map(decode, bodies.values()))), strict=True))

    @cached_property
    def _unhandled(self) -> _Places:
        return _places(self._in_inbox().items())

    def _letters(self) -> list[DeadLetter]:
        query = select(dead_letters.c.body).where(dead_letters.c.project == self._project)
        return list(map(DeadLetter.model_validate_json, self._connection.scalars(query)))


def _places(queued: Iterable[tuple[int, Event[Payload]]]) -> _Places:
    places = defaultdict(list)
    for position, event in queued:
        places[event.data.TOPIC, key_of(event)].append(position)
    return places


def _holds(letter: DeadLetter, event_ids: Collection[str]) -> bool:
    """As a whole event, as the start of one, or as a row that wanted its id."""
    text = letter.event or letter.excerpt
    return any(
        json.dumps(id_, ensure_ascii=False) in text or letter.reason.endswith(f" the id {id_}")
        for id_ in event_ids
    )
