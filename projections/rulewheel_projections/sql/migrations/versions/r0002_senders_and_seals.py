"""Events are told apart by their sender, journal rows are sealed, and discards are kept.

A finding also gains its conversation, and an observation whether a person made it.
It calls none of the product's code, which may change.
"""

import hashlib
import json
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op
from pydantic_core import from_json

revision = "0002"
down_revision = "0001"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

_PAGE = sa.text(
    "SELECT position, project, topic, event_id, body FROM journal "
    "WHERE position > :after ORDER BY position LIMIT 500"
)
_SEAL = sa.text("UPDATE journal SET seal = :seal WHERE position = :position")
_KEYED = (
    ("journal", "event_id", " AND topic = 'rulewheel.verdicts'"),
    ("activity", "id", ""),
    ("changes", "id", ""),
    ("observations", "id", " AND actor IS NULL"),
)


def upgrade() -> None:
    op.add_column("journal", sa.Column("seal", KEY))
    op.add_column("inbox", sa.Column("fingerprint", KEY))
    op.drop_index("inbox_event", "inbox")
    op.create_index(
        "inbox_event", "inbox", ["project", "topic", "event_id", "fingerprint"], unique=True
    )
    op.create_table("discarded_letters", sa.Column("id", KEY, primary_key=True))
    op.add_column("findings", sa.Column("conversation", KEY))
    op.add_column("observations", sa.Column("by_person", sa.Boolean))
    _key_and_seal(op.get_bind())
    _give_letters_their_projects(op.get_bind())


def _key_and_seal(connection: sa.Connection) -> None:
    after = 0
    while page := connection.execute(_PAGE, {"after": after}).all():
        after, seals, moves = page[-1].position, [], []
        for row in page:
            key = _key_of(row)
            sealed = "\n".join((row.project, row.topic, key, row.body)).encode()
            seals.append(
                {"position": row.position, "seal": hashlib.sha256(sealed).hexdigest()[:16]}
            )
            if key != row.event_id:
                moves.append({"project": row.project, "old": row.event_id, "new": key})
        connection.execute(_SEAL, seals)
        for table, column, only in _KEYED if moves else ():
            move = (
                f"UPDATE {table} SET {column} = :new WHERE project = :project AND {column} = :old"
            )
            connection.execute(sa.text(move + only), moves)


def _key_of(row: Any) -> str:
    source = _field(row.body, "source") if row.topic == "rulewheel.verdicts" else None
    if source is None or source.partition("/")[0] == "rulewheel":
        return str(row.event_id)
    return f"{row.event_id}\x1f{hashlib.sha256(json.dumps([source]).encode()).hexdigest()[:16]}"


def _give_letters_their_projects(connection: sa.Connection) -> None:
    ownerless = sa.text("SELECT id, body FROM dead_letters WHERE project IS NULL")
    own = sa.text("UPDATE dead_letters SET project = :project, body = :body WHERE id = :id")
    for row in connection.execute(ownerless).all():
        letter = json.loads(row.body)
        project = _field(letter["excerpt"], "project")
        if project and project.isprintable() and len(project) <= 256:
            body = json.dumps(letter | {"project": project}, ensure_ascii=False)
            connection.execute(own, {"id": row.id, "project": project, "body": body})


def _field(text: str, name: str) -> str | None:
    """Of JSON that may be damaged, or cut short."""
    with suppress(ValueError, AttributeError):
        if isinstance(value := from_json(text, allow_partial=True).get(name), str):
            return value
    return None
