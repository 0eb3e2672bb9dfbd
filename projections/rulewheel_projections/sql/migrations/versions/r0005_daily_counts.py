"""Verdicts are counted by rule and day, and the journal packs the events that hold only passes."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"
REFOLD = True

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("journal", sa.Column("packed", sa.LargeBinary))
    op.drop_table("evaluations")
    op.create_table(
        "evaluations",
        *(sa.Column(name, KEY, primary_key=True) for name in ("project", "id", "outcome_id")),
        sa.Column("first_seen", TIME, nullable=False),
    )
    op.create_table(
        "outcomes",
        *(sa.Column(name, KEY, primary_key=True) for name in ("project", "id")),
        sa.Column("body", sa.Text, nullable=False),
    )
    counts = ("evaluations", "passed", "advised", "blocked")
    op.create_table(
        "evaluation_days",
        *(sa.Column(name, KEY, primary_key=True) for name in ("project", "rule_id")),
        sa.Column("day", sa.Date, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in counts),
        sa.Column("last_seen", TIME, nullable=False),
    )
