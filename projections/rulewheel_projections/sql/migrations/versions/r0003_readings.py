"""Which corrections a reader has read."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "readings",
        sa.Column("project", KEY, primary_key=True),
        sa.Column("id", KEY, primary_key=True),
        sa.Column("spare", sa.Boolean, nullable=False),
    )
