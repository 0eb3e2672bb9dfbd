"""Which corrections are directives, and which of those have left their files."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "directives",
        sa.Column("project", KEY, primary_key=True),
        sa.Column("id", KEY, primary_key=True),
        sa.Column("path", KEY, nullable=False),
        sa.Column("gone_at", sa.DateTime(timezone=True)),
    )
