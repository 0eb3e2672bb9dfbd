"""The agent, model and team behind a correction or a finding. Search and the graph start over."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"
REFOLD = True

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    for name in ("agent", "model", "team"):
        op.add_column("corrections", sa.Column(name, KEY))
    for name in ("agent", "model"):
        op.add_column("findings", sa.Column(name, KEY))
    # What they hold of each rule changes to its public form, though no step says so.
    op.execute("DELETE FROM followers WHERE name IN ('search', 'graph')")
