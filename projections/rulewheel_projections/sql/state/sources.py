"""Where each proposal's evidence came from."""

import json
from collections import Counter, defaultdict

from sqlalchemy import func

from rulewheel.domain.proposals import Status
from rulewheel_projections.sql.schema import (
    COUNTS_IN_REPORTS,
    ITS_CORRECTION,
    ITS_PROPOSAL,
    corrections,
    edits,
    proposals,
)
from rulewheel_projections.sql.state.rows import Rows


class Sources(Rows):
    table = corrections

    def corrections(self) -> dict[str, int]:
        query = self._select(corrections.c.source, func.count()).group_by(corrections.c.source)
        return {row[0]: row[1] for row in self._run(query.where(COUNTS_IN_REPORTS))}

    def of_proposals(self) -> dict[str, str]:
        """By proposal, the source of most of its evidence."""
        keys = edits.c.proposal_id, corrections.c.source
        query = self._select(*keys).join_from(corrections, edits, ITS_CORRECTION).group_by(*keys)
        query = query.where(edits.c.proposal_id.is_not(None))
        ranked = query.order_by(func.count(), corrections.c.source.desc())
        return {row[0]: row[1] for row in self._run(ranked)}

    def dismissed_signals(self) -> dict[str, Counter[str]]:
        """By source, in how many dismissed proposals each of the detector's signals had fired."""
        query = self._select(corrections.c.source, proposals.c.id, corrections.c.signals)
        query = query.select_from(
            corrections.join(edits, ITS_CORRECTION).join(proposals, ITS_PROPOSAL)
        )
        dismissed = proposals.c.status == Status.DISMISSED.value, corrections.c.signals.is_not(None)
        rows = self._run(query.where(*dismissed))
        fired = {(source, id_, one) for source, id_, signals in rows for one in json.loads(signals)}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for source, _, signal in sorted(fired):
            counts[source][signal] += 1
        return counts
