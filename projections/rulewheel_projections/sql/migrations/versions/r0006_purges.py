"""The outbox knows its events' keys, and the purges that Kafka is owed are recorded.

What waited in the outbox is in the journal too, all of which is published again under those keys.
A worker of the release before cannot read this outbox, and so cannot publish under the old ones.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.drop_table("outbox")
    op.create_table(
        "outbox",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("topic", KEY, nullable=False),
        sa.Column("project", KEY, nullable=False),
        sa.Column("event_id", KEY),
        sa.Column("record", sa.Text),
        sa.Column("recorded_at", TIME, nullable=False),
    )
    op.create_table(
        "purges",
        sa.Column("position", SERIAL, primary_key=True),
        sa.Column("topic", KEY, nullable=False),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("begun", sa.Boolean, nullable=False),
    )
