"""Clusters, and the index that finds an edit's likely ones without looking at the rest."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import Select, bindparam, func, insert, select, union_all

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.clusters import Cluster
from rulewheel.domain.edits import PROPOSED_ALONE, SPOKEN
from rulewheel_projections.sql.schema import cluster_keys, clusters, edits
from rulewheel_projections.sql.state.rows import Rows
from rulewheel_projections.sql.statements import deleting, equal_to

# The largest and newest clusters under each key. The sweep finds what this misses.
_PER_KEY = 12
_INDEX = insert(cluster_keys)


class Clusters(Rows):
    """A cluster's version is the step that last changed it. A change makes a draft due."""

    table = clusters

    def get(self, cluster_id: str) -> Cluster | None:
        body = self._value("body", id=cluster_id)
        return _parsed(body) if body else None

    def version(self, cluster_id: str) -> int | None:
        """None once it is gone, or its draft is no longer due."""
        version: int | None = self._value("version", id=cluster_id, draft_due=True)
        return version

    def near(self, centroid: Centroid) -> list[Cluster]:
        keys = {f"key{number}": key for number, key in enumerate(centroid.index_keys())}
        found = self._connection.execute(_under_keys(len(keys)), {"project": self._project, **keys})
        return [_parsed(body) for body in found.scalars().all()]

    def due(self, min_size: int) -> list[str]:
        """In the order of their last change, so that one draft's accepted code is the next's."""
        query = self._select(clusters.c.version, clusters.c.id).where(clusters.c.draft_due)
        # Two queries, so that each has an index and neither reads the many lone edits.
        wanted = clusters.c.size >= min_size, clusters.c.family.in_(PROPOSED_ALONE)
        found = {tuple(row) for where in wanted for row in self._run(query.where(where))}
        return [id_ for _, id_ in sorted(found)]

    def largest_of_changes(self) -> int:
        query = self._select(func.max(clusters.c.size)).where(clusters.c.family.not_in(SPOKEN))
        return int(self._run(query).scalar() or 0)

    def any_spoken(self) -> bool:
        return self._count(clusters.c.family.in_(SPOKEN)) > 0

    def families_changed(self, since: int) -> list[str]:
        query = self._select(clusters.c.family).where(clusters.c.version > since).distinct()
        return sorted(self._run(query).scalars())

    def in_family(self, family: str) -> Iterator[tuple[Cluster, int]]:
        """With their versions."""
        query = self._select(clusters.c.body, clusters.c.version).where(clusters.c.family == family)
        for row in self._run(query.order_by(clusters.c.id)):
            yield Cluster.model_validate_json(row.body), row.version

    def put(self, cluster: Cluster, version: int) -> None:
        self._put(
            {"id": cluster.id},
            family=cluster.centroid.family,
            size=cluster.size,
            version=version,
            draft_due=True,
            body=cluster.model_dump_json(),
        )

    def index(self, cluster: Cluster, sequence: int) -> None:
        self._unindex(cluster.id)
        row = {"project": self._project, "cluster_id": cluster.id, "size": cluster.size}
        rows = [row | {"key": key, "sequence": sequence} for key in cluster.centroid.index_keys()]
        self._connection.execute(_INDEX, rows)

    def touch_holding(self, correction_ids: Select[Any], version: int) -> None:
        theirs = edits.c.project == self._project, edits.c.correction_id.in_(correction_ids)
        holding = clusters.c.id.in_(select(edits.c.cluster_id).where(*theirs))
        self._update(holding, version=version, draft_due=True)

    def drafted(self, cluster_id: str) -> None:
        self._set({"id": cluster_id}, draft_due=False)

    def remove(self, cluster_id: str) -> None:
        self._unindex(cluster_id)
        self._delete(clusters.c.id == cluster_id)

    def _unindex(self, cluster_id: str) -> None:
        its = equal_to(project=self._project, cluster_id=cluster_id)
        self._connection.execute(deleting(cluster_keys, ("project", "cluster_id")), its)


@lru_cache(maxsize=4096)
def _parsed(body: str) -> Cluster:
    """The largest clusters are the neighbours of one edit after another."""
    return Cluster.model_validate_json(body)


@cache
def _under_keys(count: int) -> Select[Any]:
    keys, project = cluster_keys.c, bindparam("project", type_=clusters.c.project.type)
    ranked = (
        select(keys.cluster_id)
        .where(keys.project == project)
        .order_by(keys.size.desc(), keys.sequence.desc(), keys.cluster_id.desc())
        .limit(_PER_KEY)
    )
    tops = [select(ranked.where(keys.key == bindparam(f"key{n}")).subquery()) for n in range(count)]
    chosen = clusters.c.id.in_(union_all(*tops))
    return select(clusters.c.body).where(clusters.c.project == project, chosen)
