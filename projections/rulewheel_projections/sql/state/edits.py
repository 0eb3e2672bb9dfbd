"""Edits: which cluster each is in, and which proposal rests on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Result, Select, bindparam, func, select

from rulewheel.batches import batches
from rulewheel.domain.clusters import Member
from rulewheel.domain.edits import Edit
from rulewheel.events.decisions import EditClustered
from rulewheel_projections.sql.schema import ITS_CORRECTION, STILL_EVIDENCE, corrections, edits
from rulewheel_projections.sql.state.rows import Rows

_RECENT_EDITS = 2000
_IDS_IN_A_QUERY = 5000


class Edits(Rows):
    table = edits

    def add(self, decision: EditClustered, sequence: int) -> None:
        edit = decision.edit
        self._put(
            {"id": decision.edit_id},
            correction_id=decision.correction_id,
            sequence=sequence,
            cluster_id=decision.cluster_id,
            family=edit.family,
            signature=edit.signature,
            path=edit.path,
            rule_id=decision.rule_id,
            settled=False,
            body=edit.model_dump_json(),
        )

    def move(self, cluster_id: str, into: str) -> None:
        self.release(cluster_id)
        self._update(edits.c.cluster_id == cluster_id, cluster_id=into)

    def attach(self, cluster_id: str, proposal_id: str, edit_ids: Sequence[str] | None) -> None:
        chosen = [] if edit_ids is None else [edits.c.id.in_(edit_ids)]
        if edit_ids:
            self.release(cluster_id)
        unattached = edits.c.proposal_id.is_(None) & STILL_EVIDENCE
        self._update(edits.c.cluster_id == cluster_id, unattached, *chosen, proposal_id=proposal_id)

    def release(self, cluster_id: str) -> None:
        self._update(edits.c.cluster_id == cluster_id, ~edits.c.settled, proposal_id=None)

    def settle(self, proposal_id: str) -> None:
        self._update(edits.c.proposal_id == proposal_id, settled=True)

    def unsettle(self, proposal_id: str, rule_id: str) -> None:
        self._update(edits.c.proposal_id == proposal_id, settled=False, proposal_id=None)
        self._update(edits.c.rule_id == rule_id, rule_id=None)

    def remove_of(self, correction_id: str) -> None:
        self._delete(edits.c.correction_id == correction_id)

    def remove_unsettled(self, correction_id: str) -> None:
        self._delete(edits.c.correction_id == correction_id, ~edits.c.settled)

    def get(self, ids: Sequence[str]) -> dict[str, Edit]:
        rows = self._run(self._select(edits.c.id, edits.c.body).where(edits.c.id.in_(ids)))
        return {row.id: Edit.model_validate_json(row.body) for row in rows}

    def of_corrections(self, ids: Sequence[str]) -> list[tuple[str, str, Edit]]:
        """Each with the ids of its correction and of its cluster."""
        query = self._select(*edits.c["correction_id", "cluster_id", "body"])
        rows = self._run(query.where(edits.c.correction_id.in_(ids)))
        return [
            (one, cluster, Edit.model_validate_json(body)) for one, cluster, body in sorted(rows)
        ]

    def in_cluster(self, cluster_id: str) -> list[Member]:
        return self._members("cluster_id", [cluster_id])[cluster_id]

    def within(self, cluster_ids: Collection[str], but: Collection[str] = ()) -> list[Edit]:
        """In order of arrival. `but` names corrections to leave out."""
        query = self._select(edits.c.correction_id, edits.c.body)
        query = query.where(edits.c.cluster_id.in_(cluster_ids))
        rows = self._run(query.order_by(edits.c.sequence, edits.c.id))
        return [Edit.model_validate_json(row.body) for row in rows if row.correction_id not in but]

    def behind(self, proposal_ids: Sequence[str]) -> dict[str, list[Member]]:
        """Each proposal's evidence, in order of arrival."""
        return self._members("proposal_id", proposal_ids)

    def clusters_of_unsettled(self, ids: Sequence[str]) -> list[str]:
        """One for each of these edits on which no person has decided."""
        query = self._select(edits.c.cluster_id).where(~edits.c.settled)
        return [
            cluster_id
            for some in batches(ids, _IDS_IN_A_QUERY)
            for cluster_id in self._run(query.where(edits.c.id.in_(some))).scalars()
        ]

    def last_arrival(self, cluster_id: str) -> int:
        query = self._select(func.max(edits.c.sequence)).where(edits.c.cluster_id == cluster_id)
        return int(self._run(query).scalar() or 0)

    def recent_files(
        self, family: str, up_to: int, most: int | None = None
    ) -> dict[tuple[str | None, str], str]:
        """The last correction of each repository's each path, the newest first."""
        newest: dict[tuple[str | None, str], str] = {}
        columns = corrections.c.repo, edits.c.path, edits.c.correction_id
        with self._recent(family, up_to, *columns) as rows:
            for repo, path, correction_id in rows:
                newest.setdefault((repo, path), correction_id)
                if len(newest) == most:
                    break
        return newest

    def recent_features(self, family: str, up_to: int) -> list[tuple[str, dict[str, float]]]:
        """With their occasions."""
        rows = self._recent(family, up_to, corrections.c.occasion, edits.c.body)
        return [(row.occasion, Edit.model_validate_json(row.body).features) for row in rows]

    def _recent(self, family: str, up_to: int, *columns: Any) -> Result[*tuple[Any, ...]]:
        query = self._select(*columns).join_from(edits, corrections, ITS_CORRECTION)
        query = query.where(edits.c.family == family, edits.c.sequence <= up_to)
        return self._run(query.order_by(edits.c.sequence.desc(), edits.c.id).limit(_RECENT_EDITS))

    def _members(self, by: str, ids: Sequence[str]) -> dict[str, list[Member]]:
        members: dict[str, list[Member]] = defaultdict(list)
        asked = {"project": self._project, "ids": ids}
        for row in self._connection.execute(_members_by(by), asked).all():
            members[row[0]].append(Member(*row[1:]))
        return members


@cache
def _members_by(name: str) -> Select[*tuple[Any, ...]]:
    """That column, and then a member's fields."""
    theirs = corrections.c["occasion", "occurred_at", "window_days"]
    place = edits.c.path, corrections.c.repo, corrections.c.author
    return (
        select(
            *edits.c[name, "id", "correction_id"], *theirs, *place, *edits.c["rule_id", "settled"]
        )
        .join_from(edits, corrections, ITS_CORRECTION)
        .where(edits.c.project == bindparam("project"), STILL_EVIDENCE)
        .where(edits.c[name].in_(bindparam("ids", expanding=True)))
        .order_by(edits.c.sequence, edits.c.id)
    )
