"""Proposals."""

from datetime import datetime

from sqlalchemy import select

from rulewheel.domain.proposals import Origin, Proposal, Status
from rulewheel.domain.values import Value
from rulewheel_projections.sql.schema import edits, proposals
from rulewheel_projections.sql.state.rows import Rows, Where

_PENDING = proposals.c.status == Status.PENDING.value


class Outline(Value):
    id: str
    status: Status
    origin: Origin
    created_at: datetime
    reason: str | None = None


class Proposals(Rows):
    table = proposals

    def get(self, proposal_id: str) -> Proposal | None:
        body = self._value("body", id=proposal_id)
        return Proposal.model_validate_json(body) if body else None

    def having(
        self, status: Status | None, limit: int | None = None, offset: int = 0
    ) -> list[Proposal]:
        """The best supported first."""
        return self._where(*_with(status), limit=limit, offset=offset)

    def outlines(self) -> list[Outline]:
        """Of all, without their drafts, which are slow to read."""
        return [Outline.model_validate_json(body) for body in self._column("body").all()]

    def count(self, status: Status | None) -> int:
        return self._count(*_with(status))

    def of_rule(self, rule_id: str) -> list[Proposal]:
        """Of any status: asked for one, SQLite would read all proposals that have it."""
        return self._where(proposals.c.rule_id == rule_id)

    def resting_on(self, correction_id: str) -> list[Proposal]:
        its = select(edits.c.proposal_id).filter_by(
            project=self._project, correction_id=correction_id
        )
        return self._where(proposals.c.id.in_(its))

    def changing(self, rule_id: str) -> list[Proposal]:
        return [one for one in self.of_rule(rule_id) if one.status is Status.PENDING]

    def behind(self, rule_id: str) -> list[Proposal]:
        """The approved ones that made the rule what it is."""
        return [one for one in self.of_rule(rule_id) if one.status is Status.APPROVED]

    def wording_due(self) -> list[str]:
        query = self._select(proposals.c.id).where(_PENDING, proposals.c.wording_due)
        return sorted(self._run(query).scalars())

    def put(self, proposal: Proposal, wording_due: bool = False) -> None:
        self._put(
            {"id": proposal.id},
            status=proposal.status.value,
            cluster_id=proposal.cluster_id,
            rule_id=proposal.rule_id or proposal.draft.rule_id,
            evidence_count=proposal.evidence_count,
            wording_due=wording_due,
            body=proposal.model_dump_json(),
        )

    def remove(self, proposal_id: str) -> None:
        self._delete(proposals.c.id == proposal_id)

    def _where(self, *where: Where, limit: int | None = None, offset: int = 0) -> list[Proposal]:
        order = proposals.c.evidence_count.desc(), proposals.c.id
        query = self._select(proposals.c.body).where(*where).order_by(*order)
        bodies = self._run(query.limit(limit).offset(offset)).scalars()
        return [Proposal.model_validate_json(body) for body in bodies]


def _with(status: Status | None) -> list[Where]:
    return [proposals.c.status == status.value] if status else []
