"""Proposals and rules as JSON shows them. Scripts rely on these fields: add, never rename."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field, field_serializer

from rulewheel.batches import batches
from rulewheel.domain.clusters import Member
from rulewheel.domain.proposals import AnalysisType, Backtest, Origin, Proposal, Status
from rulewheel.domain.rules import Maturity, Rule, RuleContent
from rulewheel.learning.clustering.windows import occasions
from rulewheel.publication.offer import offered
from rulewheel.publication.public_rule import public
from rulewheel_projections.sql.state.project import Project

_IDS_AT_ONCE = 500


class ProposalView(RuleContent):
    id: str
    project_id: str
    status: Status
    origin: Origin
    analysis_type: AnalysisType
    rule_id: str | None
    evidence_correction_ids: tuple[str, ...]
    cluster_size: int
    confidence: float
    backtest: Backtest | None
    worded_by: str | None
    created_at: datetime
    decided_by: str | None
    reason: str | None

    @property
    def stage(self) -> str:
        return self.analysis_type if self.status is Status.PENDING else self.status


class RuleView(RuleContent):
    id: str
    project_id: str
    maturity_level: Maturity
    shadow: bool
    revision: int
    proposal_id: str
    approved_by: str | None
    approved_at: datetime
    revised_at: datetime
    retired_at: datetime | None
    evaluations: int
    findings: int
    digest: str = Field("", description="A change that carries it is refused if the rule changed.")

    @field_serializer("approved_at", "revised_at", when_used="json")
    def _if_known(self, moment: datetime) -> datetime | None:
        """A file that a person wrote need not give a date."""
        return moment if moment.timestamp() else None

    @property
    def status(self) -> str:
        return "retired" if self.retired_at else self.maturity_level


def proposal_views(state: Project, proposals: Sequence[Proposal]) -> list[ProposalView]:
    views = []
    for batch in batches(proposals, _IDS_AT_ONCE):
        evidence = state.edits.behind([proposal.id for proposal in batch])
        views += [proposal_view(state.name, offered(one), evidence[one.id]) for one in batch]
    return views


def proposal_view(project: str, proposal: Proposal, members: Sequence[Member]) -> ProposalView:
    draft = proposal.draft
    return ProposalView(
        **dict(draft.content),
        id=proposal.id,
        project_id=project,
        status=proposal.status,
        origin=proposal.origin,
        analysis_type=draft.analysis_type,
        rule_id=proposal.rule_id or draft.rule_id,
        evidence_correction_ids=tuple(member.correction_id for member in occasions(members)),
        cluster_size=proposal.evidence_count,
        confidence=draft.confidence,
        backtest=draft.backtest,
        worded_by=draft.worded_by,
        created_at=proposal.created_at,
        decided_by=proposal.decided_by,
        reason=proposal.reason,
    )


def rule_views(state: Project, rules: Sequence[Rule]) -> list[RuleView]:
    ids = [rule.id for rule in rules] if len(rules) <= _IDS_AT_ONCE else None
    evaluations, findings = state.verdicts.counts(ids), state.findings.counts(ids)
    return [
        RuleView(
            **dict(public(rule.content)),
            **rule.model_dump(exclude={"content", "maturity", "paused_until"}),
            project_id=state.name,
            maturity_level=rule.maturity,
            shadow=rule.shadow,
            digest=rule.digest,
            evaluations=evaluations.get(rule.id, 0),
            findings=findings.get(rule.id, 0),
        )
        for rule in rules
    ]
