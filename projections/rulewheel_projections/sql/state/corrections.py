"""Corrections, without their content: that stays in the journal."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, func

from rulewheel.clusters import OWN_OCCASION
from rulewheel.corrections import DiffPair, FileChange
from rulewheel.events.decisions import CorrectionAnalyzed
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.proposals import AnalysisType
from rulewheel_projections.sql.schema import corrections
from rulewheel_projections.sql.state.rows import Rows, Where


@dataclass(frozen=True)
class CorrectionSummary:
    id: str
    occurred_at: datetime
    repo: str | None
    author: str | None
    path: str | None
    analysis_type: AnalysisType
    matched_rule_ids: tuple[str, ...]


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
        )

    def classify(self, analysis: CorrectionAnalyzed) -> str | None:
        """Returns the correction's repository."""
        this = corrections.c.id == analysis.correction_id
        matched = json.dumps(analysis.matched_rule_ids)
        self._update(this, analysis_type=analysis.analysis_type.value, matched_rule_ids=matched)
        repo: str | None = self._run(self._select(corrections.c.repo).where(this)).scalar()
        return repo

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

    def count(self) -> int:
        return int(self._run(self._select(func.count(corrections.c.id))).scalar_one())

    def newest(self, limit: int | None = None, offset: int = 0) -> list[CorrectionSummary]:
        order = corrections.c.occurred_at.desc(), corrections.c.id
        query = self._select(corrections).order_by(*order).limit(limit).offset(offset)
        return [
            CorrectionSummary(
                row.id,
                row.occurred_at,
                row.repo,
                row.author,
                row.path,
                AnalysisType(row.analysis_type or AnalysisType.NEW_RULE),
                tuple(json.loads(row.matched_rule_ids or "[]")),
            )
            for row in self._run(query)
        ]


def _narrower(repo: str, days: int) -> list[Where]:
    from_commits = ~corrections.c.occasion.startswith(OWN_OCCASION)
    return [
        corrections.c.repo == repo,
        from_commits,
        func.coalesce(corrections.c.window_days, 0) < days,
    ]
