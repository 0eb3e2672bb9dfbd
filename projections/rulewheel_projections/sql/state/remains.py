"""What is left in the state of corrections that are forgotten."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select, update

from rulewheel.domain.edits import Edit
from rulewheel.domain.search import Kind
from rulewheel_projections.sql.bulk import insert_rows
from rulewheel_projections.sql.schema import corrections, documents, edits
from rulewheel_projections.sql.state.rows import Rows

_GONE = ("project", "kind", "id", "title", "text", "status", "sequence", "gone")


class Remains(Rows):
    table = edits

    def edits_in(self, cluster_ids: Collection[str], but: Collection[str] = ()) -> list[Edit]:
        """In order of arrival. `but` names corrections to leave out."""
        query = self._select(edits.c.correction_id, edits.c.body)
        query = query.where(edits.c.cluster_id.in_(cluster_ids))
        rows = self._run(query.order_by(edits.c.sequence, edits.c.id))
        return [Edit.model_validate_json(row.body) for row in rows if row.correction_id not in but]

    def remove_correction(self, correction_id: str) -> set[str]:
        """Returns the clusters that its edits were in."""
        its = edits.c.project == self._project, edits.c.correction_id == correction_id
        clusters = set(self._run(select(edits.c.cluster_id).where(*its)).scalars())
        self._run(delete(edits).where(*its))
        self._run(delete(corrections).filter_by(project=self._project, id=correction_id))
        return clusters

    def unsettle(self, proposal_id: str, rule_id: str) -> None:
        self._update(edits.c.proposal_id == proposal_id, settled=False, proposal_id=None)
        self._update(edits.c.rule_id == rule_id, rule_id=None)

    def bury(self, kind: Kind, ids: Sequence[str], sequence: int) -> None:
        """Give each a document that is gone, unless it has one."""
        rows = [(self._project, kind.value, id_, "", "", "", sequence, True) for id_ in ids]
        insert_rows(self._connection, documents, _GONE, rows)

    def announce_gone(self, sequence: int) -> None:
        gone = update(documents).where(documents.c.project == self._project, documents.c.gone)
        self._run(gone.values(sequence=sequence))
