"""What people decided about the proposals that the detector's signals led to."""

import json
from collections import defaultdict

from sqlalchemy import Connection, select

from rulewheel.domain.proposals import Status
from rulewheel_projections.sql.schema import (
    ITS_CORRECTION,
    ITS_PROPOSAL,
    corrections,
    edits,
    proposals,
)

_MOST_EDITS = 5000


def decided_signals(connection: Connection, project: str) -> list[tuple[Status, set[str]]]:
    """Each decided proposal with the signals of its evidence, the oldest evidence first."""
    query = (
        select(proposals.c.id, proposals.c.status, corrections.c.signals)
        .select_from(edits.join(corrections, ITS_CORRECTION).join(proposals, ITS_PROPOSAL))
        .where(edits.c.project == project, edits.c.settled, corrections.c.signals.is_not(None))
        .order_by(edits.c.sequence.desc(), edits.c.id)
        .limit(_MOST_EDITS)
    )
    fired: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in connection.execute(query):
        fired[row.id, row.status].update(json.loads(row.signals))
    return [(Status(status), signals) for (_, status), signals in reversed(fired.items())]
