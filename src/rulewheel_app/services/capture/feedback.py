"""Corrections one at a time: taking one in, and what has come of each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

from rulewheel.domain.corrections import CorrectionStatus
from rulewheel.domain.proposals import AnalysisType
from rulewheel.domain.values import Value
from rulewheel.errors import RulewheelError
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.ids import content_id
from rulewheel.publication.offer import offered
from rulewheel.publication.public_rule import public
from rulewheel_app.services.capture.capture_rows import Capture
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.files.fields import to_row
from rulewheel_app.sources.files.records import FileRecord
from rulewheel_projections.sql.arrivals import Arrival
from rulewheel_projections.sql.state.corrections import CorrectionSummary
from rulewheel_projections.sql.state.project import Project

_TOP_RULES = 10


class CorrectionView(Value):
    """The statement and the confidence are those of its proposal, once it has one."""

    id: str
    project_id: str
    status: CorrectionStatus | Literal["accepted"]
    analysis_type: AnalysisType | None = None
    correction_type: str | None = None
    matched_rule_ids: tuple[str, ...] = ()
    candidate_statement: str | None = None
    confidence: float = 0
    proposal_id: str | None = None
    created_at: datetime
    repository: str | None
    author: str | None
    path: str | None


class ViolatedRule(Value):
    rule_id: str
    statement: str
    count: int


class Stats(Value):
    total_corrections: int
    by_type: dict[str, int]
    by_status: dict[str, int]
    rules_created: int
    top_violated_rules: tuple[ViolatedRule, ...]


class Submission:
    """One row. Without an id it is known by its fields and `marks`, so a retry adds nothing."""

    def __init__(
        self,
        workspace: Workspace,
        fields: Mapping[str, object],
        marks: Sequence[object] = (),
        source: str = "rulewheel/http",
        facts: Mapping[str, object] | None = None,
    ) -> None:
        self._workspace = workspace
        row = to_row(FileRecord(1, "", list(fields.items())), "http", None)
        row = replace(row, correction=row.correction.model_copy(update=facts))
        self._row, self._capture = row, Capture(workspace, source, lambda _: None)
        event = self._capture.event_for(row)
        if any(marks) and not row.id:
            event = replace(event, id=content_id(event.id, *marks))
        self._event: Event[CorrectionCaptured] = event

    def send(self) -> bool:
        """Whether it is new. When it returns, it is durable."""
        arrival = self._arrival()
        if arrival.kind == "forgotten":
            raise RulewheelError(f"correction {arrival.event.id} was forgotten")
        if arrival.kind == "new":
            self._workspace.deployment.screen(self._event)
            self._workspace.deployment.append([self._event])
        if self._row.others:
            self._capture.add_others(self._row, arrival.event.id)
            self._capture.flush()
        return arrival.kind == "new"

    def is_settled(self) -> bool:
        """It is analysed, and no draft that it might join is still due."""
        least = self._workspace.deployment.settings.min_corrections
        id_ = self._arrival().event.id
        with self._workspace.reading() as state:
            if not state.corrections.content_hashes([id_]):
                return False
            due = state.clusters.due(least)
            return state.corrections.clusters_of(id_).isdisjoint(due)

    def view(self) -> CorrectionView:
        event = self._arrival().event
        with self._workspace.reading() as state:
            if summary := state.corrections.get(event.id):
                return correction_view(state, summary)
        return CorrectionView(
            id=event.id,
            project_id=event.project,
            status="accepted",
            created_at=event.time,
            repository=event.data.repo,
            author=event.data.author,
            path=getattr(event.data.content, "path", None),
        )

    def _arrival(self) -> Arrival[CorrectionCaptured]:
        """Asked each time: a topic cannot be asked what waits on it, so a clash may show late."""
        (arrival,) = self._workspace.deployment.arrivals(self._event.project, [self._event])
        if arrival.kind == "clash":
            raise RulewheelError(arrival.refusal)
        return arrival


def correction_view(state: Project, summary: CorrectionSummary) -> CorrectionView:
    proposal = state.proposals.get(summary.proposal_id) if summary.proposal_id else None
    return CorrectionView(
        id=summary.id,
        project_id=state.name,
        status=summary.status,
        analysis_type=summary.analysis_type,
        correction_type=summary.correction_type,
        matched_rule_ids=summary.matched_rule_ids,
        candidate_statement=offered(proposal).draft.content.statement if proposal else None,
        confidence=proposal.draft.confidence if proposal else 0,
        proposal_id=summary.proposal_id,
        created_at=summary.occurred_at,
        repository=summary.repo,
        author=summary.author,
        path=summary.path,
    )


def stats_of(workspace: Workspace) -> Stats:
    with workspace.reading() as state:
        rules, findings = state.rules.by_id(), state.findings.counts()
        worst = sorted(findings.keys() & rules.keys(), key=lambda id_: (-findings[id_], id_))
        return Stats(
            total_corrections=sum(state.corrections.by_status().values()),
            by_type=state.corrections.by_type(),
            by_status=state.corrections.by_status(),
            rules_created=len(rules),
            top_violated_rules=tuple(
                ViolatedRule(
                    rule_id=id_, statement=public(rules[id_].content).statement, count=findings[id_]
                )
                for id_ in worst[:_TOP_RULES]
            ),
        )
