"""Which spoken corrections a reader has read, and which wait for one."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from rulewheel.domain.edits import SPOKEN
from rulewheel.events.decisions import CorrectionsRead
from rulewheel_projections.sql.schema import (
    ITS_CORRECTION,
    ITS_PROPOSAL,
    STILL_EVIDENCE,
    corrections,
    edits,
    proposals,
    readings,
)
from rulewheel_projections.sql.state.rows import Rows


class Unread(NamedTuple):
    """One edit. `status` is its proposal's, and `rule_id` the rule that it made or repeats."""

    correction_id: str
    occurred_at: datetime
    cluster_id: str
    status: str | None
    rule_id: str | None


class Readings(Rows):
    table = readings

    def add(self, read: CorrectionsRead) -> None:
        for id_ in read.correction_ids:
            self._put({"id": id_}, spare=id_ in read.spare_ids)

    def remove(self, correction_id: str) -> None:
        self._delete(readings.c.id == correction_id)

    def spare(self) -> list[str]:
        """Prompts that taught nothing, and are yet to be forgotten."""
        return sorted(self._column("id", spare=True))

    def unread(self, among: Collection[str] | None = None) -> list[Unread]:
        """In order of arrival."""
        is_read = self._select(readings.c.id).where(readings.c.id == edits.c.correction_id).exists()
        rule_id = func.coalesce(proposals.c.rule_id, edits.c.rule_id)
        query = (
            select(edits.c.correction_id, corrections.c.occurred_at, edits.c.cluster_id)
            .add_columns(proposals.c.status, rule_id)
            .select_from(edits.join(corrections, ITS_CORRECTION).outerjoin(proposals, ITS_PROPOSAL))
            .where(edits.c.project == self._project, edits.c.family.in_(SPOKEN), ~is_read)
            .where(STILL_EVIDENCE)
            .where(*([] if among is None else [edits.c.correction_id.in_(among)]))
        )
        return [Unread(*row) for row in self._run(query.order_by(edits.c.sequence, edits.c.id))]
