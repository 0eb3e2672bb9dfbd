"""The step at which each rule last changed."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"
REFOLD = True


def upgrade() -> None:
    op.add_column("rules", sa.Column("sequence", sa.BigInteger))
