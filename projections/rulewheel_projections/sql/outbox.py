"""The outbox: what is committed with the state, and published to Kafka afterwards."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any

from sqlalchemy import (
    Connection,
    Executable,
    Row,
    delete,
    func,
    insert,
    literal,
    null,
    select,
    true,
)

from rulewheel.events.envelope import Event, Payload, Topic, kept_on
from rulewheel.events.operator_acts import LettersDiscarded
from rulewheel.events.wire import encode
from rulewheel.kafka.producer import Message
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.journal import sealed_body
from rulewheel_projections.sql.schema import discarded_letters, journal, outbox
from rulewheel_projections.sql.statements import insert_rows, one_of

_AT_ONCE, _BYTES_AT_ONCE = 2000, 8 * 1024 * 1024
_COLUMNS = ("topic", "project", "event_id", "record", "recorded_at")


def enqueue(connection: Connection, topic: Topic, bodies: Sequence[tuple[str, str]]) -> None:
    """For a topic that is keyed by project. `bodies` pairs each event with its project."""
    now = datetime.now(UTC)
    rows = [(topic.value, project, None, body, now) for project, body in bodies]
    insert_rows(connection, outbox, _COLUMNS, rows)


def enqueue_kept(
    connection: Connection, project: str, events: Iterable[tuple[Topic, str, str]]
) -> None:
    """Copies for a restore: each event's topic, key and body.

    Reports are many, so their bodies are left in the journal until they are sent.
    """
    now = datetime.now(UTC)
    rows = [
        (topic.value, project, key, None if topic is Topic.VERDICTS else body, now)
        for topic, key, body in events
    ]
    insert_rows(connection, outbox, _COLUMNS, rows)


def enqueue_journal(connection: Connection) -> None:
    """All of it, for topics that lack it.

    Each body is read when it is sent. A copy taken now could follow the tombstone of an event that
    is forgotten meanwhile, and compaction would then keep the copy.
    """
    now = literal(datetime.now(UTC), outbox.c.recorded_at.type)
    rows = select(*journal.c["topic", "project", "event_id"], null(), now)
    connection.execute(insert(outbox).from_select(_COLUMNS, rows.order_by(journal.c.position)))


def withdraw(connection: Connection, topic: Topic, keys: Collection[str], **where: str) -> None:
    """Those that have yet to be sent."""
    unsent = delete(outbox).filter_by(topic=topic.value, **where)
    connection.execute(unsent.where(outbox.c.event_id.in_(keys)))


def discard_of(letter_id: str, project: str | None) -> Event[Payload]:
    """On the topic, it takes the place of its letter."""
    act = LettersDiscarded(letter_ids=(letter_id,))
    return Event(letter_id, project or "unknown", datetime.now(UTC), act)


def relay(database: Database, send: Callable[[Sequence[Message]], object]) -> int:
    """Publish the oldest rows, one process at a time. A row goes only after it is confirmed."""
    with database.turn("outbox", wait=False) as mine:
        if not mine:
            return 0
        if not (rows := database.read(_oldest())):
            return 0
        held = (row for row in rows if row.record is not None or row.body is not None)
        due = [_message(r.topic, r.project, r.event_id, r.record or sealed_body(r)) for r in held]
        is_confirmed = False
        try:
            send(due)
            is_confirmed = True
        finally:
            with database.writing() as connection:
                _settle(connection, rows, is_confirmed)
        return len(rows)


def _settle(
    connection: Connection, rows: Sequence[Row[*tuple[Any, ...]]], is_confirmed: bool
) -> None:
    """A process that froze may have sent its copies after another's newer ones, even after a
    tombstone. So what has left the outbox meanwhile is queued again, to be read as it is now.
    """
    sent = one_of(connection, outbox.c.position, (row.position for row in rows))
    position, now = outbox.c.position, datetime.now(UTC)
    asked = delete(outbox).returning(position) if is_confirmed else select(position)
    still = set(connection.scalars(asked.where(sent)))
    late = [row for row in rows if row.position not in still and row.event_id]
    if again := [(r.topic, r.project, r.event_id, _latest(connection, r), now) for r in late]:
        insert_rows(connection, outbox, _COLUMNS, again)
        purges.request(connection, {kept_on(Topic(row.topic)) for row in late})


def _latest(connection: Connection, row: Row[*tuple[Any, ...]]) -> str | None:
    """None is read from the journal. That has a forgotten letter's tombstone, but no discard."""
    if row.topic != Topic.DEAD_LETTERS.value:
        return None
    is_gone = connection.scalar(select(discarded_letters.c.id).filter_by(id=row.event_id))
    buried = select(journal.c.position).filter_by(topic=row.topic, event_id=row.event_id)
    if not is_gone or connection.scalar(buried.filter_by(project=row.project)) is not None:
        return None
    return encode(discard_of(row.event_id, row.project)).decode()


@cache
def _oldest() -> Executable:
    """Many if they are small, since most of a pass's cost is the same for one."""
    first = select(outbox).order_by(outbox.c.position).limit(_AT_ONCE).subquery()
    its_event = (journal.c[name] == first.c[name] for name in ("project", "topic", "event_id"))
    stored = select(*journal.c["body", "packed", "seal"]).where(
        *its_event, first.c.record.is_(None)
    )
    # With its limit, each is looked up in the index, however stale the planner's figures are.
    event = stored.limit(1).lateral()
    parts = first.c.record, event.c.packed, event.c.body
    size = func.coalesce(*map(func.octet_length, parts), 0)
    before = (func.sum(size).over(order_by=first.c.position) - size).label("before")
    rows = select(first, event, before).select_from(first.outerjoin(event, true())).subquery()
    wanted = rows.c["position", "topic", "project", "event_id", "record", "body", "packed", "seal"]
    return select(*wanted).where(rows.c.before < _BYTES_AT_ONCE).order_by(rows.c.position)


def _message(topic: str, project: str, key: str | None, body: str) -> Message:
    if key is None:
        return Message(Topic(topic), project, body.encode())
    return Message.kept(Topic(topic), project, key, body.encode())


def waiting_between(database: Database) -> tuple[int, int] | None:
    """The first and the last position."""
    first, last = database.read(select(func.min(outbox.c.position), func.max(outbox.c.position)))[0]
    return None if first is None else (first, last)


def backlog(database: Database) -> tuple[int, datetime | None]:
    """How many rows wait, and since when."""
    query = select(func.count(outbox.c.position), func.min(outbox.c.recorded_at))
    count, since = database.read(query)[0]
    return count, since
