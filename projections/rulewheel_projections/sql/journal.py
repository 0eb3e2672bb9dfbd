"""A project's events, in the order they were applied. Only forgetting changes a row."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select, update

from rulewheel.batches import batches
from rulewheel.errors import RulewheelError
from rulewheel.events.decisions import Decided
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import TOMBSTONES
from rulewheel.events.identity import SEPARATOR, key_of, sender_of, sent_id
from rulewheel.events.wire import decode, encode
from rulewheel_projections.sql.packing import stored_form, unpacked
from rulewheel_projections.sql.schema import journal
from rulewheel_projections.sql.state.rows import Rows, Where
from rulewheel_projections.sql.statements import insert_rows

_PAGE = 200
_COLUMNS = ("project", "topic", "event_id", "body", "packed", "seal", "sequence", "recorded_at")
_KEYS_IN_A_QUERY = 5000
_BY_KEYS = select(journal).where(
    journal.c.project == bindparam("project"),
    journal.c.topic == bindparam("topic"),
    journal.c.event_id.in_(bindparam("keys", expanding=True)),
)


class Journal(Rows):
    table = journal

    def add(self, events: Sequence[Event[Payload]]) -> list[tuple[Event[Payload], str]]:
        """Return those that were new, as stored. The unique index refuses a second delivery."""
        first: dict[tuple[str, str], tuple[Event[Payload], str]] = {}
        for event in events:
            first.setdefault(
                (str(event.data.TOPIC), key_of(event)), (event, encode(event).decode())
            )
        # What was rewritten without its sender stands for its id from anyone.
        keyed = {key: event.id for key, (event, _) in first.items() if key[1] != event.id}
        held = self.find(Topic.VERDICTS, list(keyed.values()))
        for key, id_ in keyed.items():
            if id_ in held and sender_of(held[id_]) is None:
                del first[key]
        now = datetime.now(UTC)
        rows = []
        for key, (event, body) in first.items():
            form, seal = stored_form(event.data, body), seal_of(self._project, *key, body)
            rows.append((self._project, *key, *form, seal, *_step_columns(event, now)))
        new = set(
            insert_rows(self._connection, journal, _COLUMNS, rows, returning=("topic", "event_id"))
        )
        return [entry for key, entry in first.items() if key in new]

    def recorded_at(self, sequence: int) -> datetime | None:
        query = self._select(journal.c.recorded_at).where(journal.c.sequence == sequence)
        moment: datetime | None = self._run(query).scalar()
        return moment

    def known(self, topic: Topic, ids: Sequence[str]) -> set[str]:
        column = journal.c.event_id
        query = self._select(column).where(journal.c.topic == topic.value, column.in_(ids))
        return set(self._run(query).scalars())

    def forgotten(self, topic: Topic, ids: Sequence[str]) -> set[str]:
        """Those of which only a tombstone is left."""
        column, kind = journal.c.event_id, _of_type(TOMBSTONES[topic])
        query = self._select(column).where(journal.c.topic == topic.value, column.in_(ids), kind)
        return set(self._run(query).scalars())

    def get(self, topic: Topic, event_id: str) -> Event[Payload]:
        if (event := self.find(topic, [event_id]).get(event_id)) is None:
            raise LookupError(f"the journal has no event {event_id} on {topic}")
        return event

    def find(self, topic: Topic, keys: Sequence[str]) -> dict[str, Event[Payload]]:
        """Those that it has."""
        found: dict[str, Event[Payload]] = {}
        for some in batches(keys, _KEYS_IN_A_QUERY):
            asked = {"project": self._project, "topic": topic.value, "keys": some}
            rows = self._connection.execute(_BY_KEYS, asked).all()
            found |= {row.event_id: decode(sealed_body(row)) for row in rows}
        return found

    def replace(self, events: Sequence[Event[Payload]]) -> None:
        """Each takes the place of the one with its key, or else comes last. Nothing is folded."""
        key = journal.c.event_id
        for event in events:
            if event.data.TOPIC is Topic.VERDICTS and sender_of(event) is None:
                from_anyone = key > event.id + SEPARATOR, key < f"{event.id} "
                self._delete(journal.c.topic == Topic.VERDICTS.value, *from_anyone)
        added = {(event.data.TOPIC, key_of(event)) for event, _ in self.add(events)}
        rows = [
            {
                "its_topic": topic.value,
                "its_id": id_,
                **dict(zip(("body", "packed"), stored_form(event.data, body), strict=True)),
                "seal": seal_of(self._project, topic, id_, body),
            }
            for event in events
            for topic, id_, body in [(event.data.TOPIC, key_of(event), encode(event).decode())]
            if (topic, id_) not in added
        ]
        its = journal.c.topic == bindparam("its_topic"), key == bindparam("its_id")
        if rows:
            self._connection.execute(
                update(journal).where(journal.c.project == self._project, *its), rows
            )

    def events(
        self, topic: Topic, containing: str = "", passes: bool = True
    ) -> Iterator[Event[Payload]]:
        """`containing` is a word, which SQLite also finds in another case.

        With a word, or without `passes`, events that hold only passes may be left out.
        """
        only = [journal.c.body.contains(containing)] if containing else []
        only += [] if passes else [journal.c.packed.is_(None)]
        rows = self.rows(journal.c.topic == topic.value, *only)
        return (decode(sealed_body(row)) for row in rows)

    def steps_and_inputs(self) -> Iterator[Event[Payload]]:
        """All but the reports."""
        rows = self.rows(journal.c.topic != Topic.VERDICTS.value)
        return (decode(sealed_body(row)) for row in rows)

    def bodies(self) -> Iterator[str]:
        return map(sealed_body, self.rows())

    def rows(self, *where: Where) -> Iterator[Row[Any]]:
        """Sound or not. Page by page, so that memory stays flat and the connection stays free."""
        position, query = 0, self._select(journal).where(*where).order_by(journal.c.position)
        while page := self._run(query.where(journal.c.position > position).limit(_PAGE)).all():
            position = page[-1].position
            yield from page


def projects_in(connection: Connection) -> list[str]:
    """One look into the index for each, where DISTINCT would read the whole journal."""
    names, first = [""], select(func.min(journal.c.project))
    while name := connection.execute(first.where(journal.c.project > names[-1])).scalar():
        names.append(name)
    return names[1:]


def body_of(row: Row[Any]) -> str:
    return unpacked(row.body, row.packed)


def sealed_body(row: Row[Any]) -> str:
    """Whatever read a damaged row would spread the damage."""
    if not _fits(row, body := body_of(row)):
        raise RulewheelError(
            f"the journal of project {row.project} is damaged: the event {sent_id(row.event_id)} "
            "was changed. Run `rulewheel reconcile`."
        )
    return body


def seal_of(project: str, topic: str, key: str, body: str) -> str:
    return hashlib.sha256("\n".join((project, topic, key, body)).encode()).hexdigest()[:16]


def is_sealed(row: Row[Any]) -> bool:
    return _fits(row, body_of(row))


def _fits(row: Row[Any], body: str) -> bool:
    return row.seal in (None, seal_of(row.project, row.topic, row.event_id, body))


def _of_type(payload: type[Payload]) -> Where:
    """Within a text, the quotation marks would be escaped."""
    return journal.c.body.contains(f'"type":"{payload.TYPE}"')


def _step_columns(event: Event[Payload], now: datetime) -> tuple[int | None, datetime | None]:
    return (event.data.sequence, now) if isinstance(event.data, Decided) else (None, None)
