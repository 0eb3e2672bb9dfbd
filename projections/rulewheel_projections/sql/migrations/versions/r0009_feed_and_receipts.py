"""The public feed, and finding a dead letter by the event that it was sent as."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"
REFOLD = True

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "feed",
        sa.Column("project", KEY, primary_key=True),
        sa.Column("sequence", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("subject", KEY, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("feed_by_subject", "feed", ["project", "subject", "sequence"])
    op.add_column("dead_letters", sa.Column("sent_as", KEY))
    op.create_index("dead_letters_by_sending", "dead_letters", ["sent_as"])
