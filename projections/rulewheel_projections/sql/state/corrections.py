"""Corrections, without their content: that stays in the journal."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, case, func, select

from rulewheel.batches import batches
from rulewheel.domain.clusters import OWN_OCCASION
from rulewheel.domain.corrections import CorrectionStatus, DiffPair, FileChange
from rulewheel.domain.proposals import AnalysisType, Status
from rulewheel.events.decisions import CorrectionAnalyzed
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel_projections.sql.schema import (
    COUNTS_IN_REPORTS,
    IS_A_MISTAKE,
    ITS_PROPOSAL,
    corrections,
    edits,
    journal,
    proposals,
)
from rulewheel_projections.sql.state.rows import Rows, Where

_IDS_IN_A_QUERY = 5000
_NEWEST_FIRST = corrections.c.occurred_at.desc(), corrections.c.id
_TYPE = func.coalesce(corrections.c.analysis_type, AnalysisType.NEW_RULE.value)
_FURTHEST_FIRST = case(
    {Status.APPROVED.value: 0, Status.PENDING.value: 1}, value=proposals.c.status, else_=2
)


def _of_its_proposal(column: ColumnElement[Any]) -> ColumnElement[Any]:
    own = edits.c.project == corrections.c.project, edits.c.correction_id == corrections.c.id
    query = select(column).select_from(edits.join(proposals, ITS_PROPOSAL)).where(*own)
    return query.order_by(_FURTHEST_FIRST, proposals.c.id).limit(1).scalar_subquery()


_STANDING = case(
    {
        Status.PENDING.value: CorrectionStatus.PROPOSED.value,
        Status.APPROVED.value: CorrectionStatus.APPROVED.value,
        Status.DISMISSED.value: CorrectionStatus.DISMISSED.value,
    },
    value=_of_its_proposal(proposals.c.status),
    else_=CorrectionStatus.PENDING.value,
)


@dataclass(frozen=True)
class CorrectionSummary:
    id: str
    occurred_at: datetime
    repo: str | None
    author: str | None
    path: str | None
    analysis_type: AnalysisType
    matched_rule_ids: tuple[str, ...]
    status: CorrectionStatus
    proposal_id: str | None
    correction_type: str | None
    source: str


class Corrections(Rows):
    table = corrections

    def add(self, event: Event[CorrectionCaptured]) -> None:
        correction, content = event.data, event.data.content
        self._put(
            {"id": event.id},
            occurred_at=event.time,
            content_hash=correction.content_hash,
            occasion=correction.occasion or f"{OWN_OCCASION}{event.id}",
            window_days=correction.window_days,
            repo=correction.repo,
            author=correction.author,
            path=content.path if isinstance(content, FileChange | DiffPair) else None,
            source=event.source,
            conversation=correction.conversation,
            signals=json.dumps(correction.signals) if correction.signals else None,
            agent=correction.agent,
            model=correction.model,
            team=correction.team,
        )

    def classify(self, analysis: CorrectionAnalyzed) -> str | None:
        """Returns the correction's repository."""
        matched = json.dumps(analysis.matched_rule_ids)
        self._set(
            {"id": analysis.correction_id},
            analysis_type=analysis.analysis_type.value,
            matched_rule_ids=matched,
            correction_type=analysis.correction_type,
        )
        repo: str | None = self._value("repo", id=analysis.correction_id)
        return repo

    def remove(self, correction_id: str) -> None:
        self._delete(corrections.c.id == correction_id)

    def narrower_than(self, repo: str, days: int) -> Select[Any]:
        """A query for the ids of those that `widen` would change."""
        return self._select(corrections.c.id).where(*_narrower(repo, days))

    def widen(self, repo: str, days: int) -> None:
        self._update(*_narrower(repo, days), window_days=days)

    def content_hashes(self, ids: Sequence[str]) -> dict[str, str]:
        query = self._select(corrections.c.id, corrections.c.content_hash)
        return {
            row.id: row.content_hash for row in self._run(query.where(corrections.c.id.in_(ids)))
        }

    def agents_of(self, ids: Sequence[str]) -> dict[str, tuple[str | None, str | None]]:
        """Each one's agent and model."""
        query = self._select(*corrections.c["id", "agent", "model"])
        return {
            row.id: (row.agent, row.model)
            for some in batches(ids, _IDS_IN_A_QUERY)
            for row in self._run(query.where(corrections.c.id.in_(some))).all()
        }

    def times_and_teams(self) -> Iterator[tuple[datetime, str | None]]:
        """Of those that reports count."""
        query = self._select(*corrections.c["occurred_at", "team"]).where(COUNTS_IN_REPORTS)
        return ((row.occurred_at, row.team) for row in self._run(query))

    def with_their_rows(self, ids: Collection[str]) -> set[str]:
        """And the others that came in one row with any of them."""
        shared = corrections.c.occasion != OWN_OCCASION + corrections.c.id
        query = self._select(corrections.c.id, corrections.c.occasion).where(
            corrections.c.occasion.startswith(OWN_OCCASION), shared
        )
        firsts = {id_: occasion.removeprefix(OWN_OCCASION) for id_, occasion in self._run(query)}
        named = {firsts.get(id_, id_) for id_ in ids}
        others = {id_ for id_, first in firsts.items() if first in named}
        return {*ids, *others, *self.content_hashes(list(named.difference(ids)))}

    def count(self, status: CorrectionStatus | None = None) -> int:
        """Like the other counts and lists, it leaves out directives."""
        return self._count(*_with(status))

    def total(self) -> int:
        return self._count()

    def by_type(self) -> dict[str, int]:
        return self._counts(_TYPE)

    def by_status(self) -> dict[str, int]:
        return self._counts(_STANDING)

    def get(self, correction_id: str) -> CorrectionSummary | None:
        return next(iter(self._where(corrections.c.id == correction_id)), None)

    def newest(
        self, limit: int | None = None, offset: int = 0, status: CorrectionStatus | None = None
    ) -> list[CorrectionSummary]:
        # The ids first, or what came of each would be worked out for the skipped ones too.
        page = self._select(corrections.c.id).where(*_with(status)).order_by(*_NEWEST_FIRST)
        return self._where(corrections.c.id.in_(page.limit(limit).offset(offset).correlate(None)))

    def unread(self, recorded_before: datetime | None = None) -> list[str]:
        """The ids of those that only wait for a reader."""
        query = select(edits.c.correction_id).where(
            edits.c.project == self._project, edits.c.family == "unread"
        )
        if recorded_before:
            its_step = journal.c.project == edits.c.project, journal.c.sequence == edits.c.sequence
            query = query.where(*its_step, journal.c.recorded_at < recorded_before)
        return sorted(self._run(query).scalars())

    def clusters_of(self, correction_id: str) -> set[str]:
        own = edits.c.project == self._project, edits.c.correction_id == correction_id
        return set(self._run(select(edits.c.cluster_id).where(*own)).scalars())

    def _counts(self, by: ColumnElement[Any]) -> dict[str, int]:
        each = (
            self._select(by.label("value"))
            .select_from(corrections)
            .where(COUNTS_IN_REPORTS)
            .subquery()
        )
        query = select(each.c.value, func.count()).group_by(each.c.value)
        return dict(self._connection.execute(query).all())

    def _where(self, where: Where) -> list[CorrectionSummary]:
        outcome = _STANDING.label("status"), _of_its_proposal(proposals.c.id).label("proposal_id")
        query = self._select(corrections, *outcome).where(where)
        found = [
            CorrectionSummary(
                row.id,
                row.occurred_at,
                row.repo,
                row.author,
                row.path,
                AnalysisType(row.analysis_type or AnalysisType.NEW_RULE),
                tuple(json.loads(row.matched_rule_ids or "[]")),
                CorrectionStatus(row.status),
                row.proposal_id,
                row.correction_type,
                row.source,
            )
            for row in self._run(query)
        ]
        # Sorted here, since SQLite would rather walk all of them in order than look these up.
        return sorted(sorted(found, key=lambda c: c.id), key=lambda c: c.occurred_at, reverse=True)


def _with(status: CorrectionStatus | None) -> list[Where]:
    return [IS_A_MISTAKE, *([_STANDING.in_([status.value])] if status else [])]


def _narrower(repo: str, days: int) -> list[Where]:
    from_commits = ~corrections.c.occasion.startswith(OWN_OCCASION)
    return [
        corrections.c.repo == repo,
        from_commits,
        func.coalesce(corrections.c.window_days, 0) < days,
    ]
