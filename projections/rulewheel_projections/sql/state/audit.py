"""Who decided what: every person's command, and every change of maturity that a job made."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func

from rulewheel.domain.audit import AuditEntry
from rulewheel.domain.rules import TAKEN_FROM, Maturity, Rule
from rulewheel.events.decisions import MaturityChanged
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import (
    ApproveProposal,
    Command,
    DemoteRule,
    EditProposal,
    EditRule,
    JudgeFinding,
    LinkCommand,
    PauseRule,
    PromoteRule,
)
from rulewheel_projections.sql.schema import audit, commands
from rulewheel_projections.sql.state.rows import Rows, Where, among

_ITS_COMMAND = (commands.c.project == audit.c.project) & (commands.c.id == audit.c.id)
_WITH_OUTCOMES = audit.outerjoin(commands, _ITS_COMMAND)
_ENTRY = (
    *audit.c["at", "actor", "action", "rule_id", "proposal_id", "detail", "reason"],
    *commands.c["refusal", "waits_for"],
)


class Audit(Rows):
    table = audit

    def add_command(self, event: Event[Command], sequence: int) -> None:
        command = event.data
        self._put(
            {"id": event.id},
            sequence=sequence,
            at=event.time,
            actor=command.actor,
            action=command.TYPE.removeprefix("rulewheel."),
            detail=_detail(command),
            **{name: getattr(command, name, None) for name in ("rule_id", "proposal_id", "reason")},
        )

    def add_move(self, move: MaturityChanged, sequence: int) -> None:
        down = move.maturity is Maturity.EXPERIMENTAL
        self._put(
            {"id": f"{sequence} {move.rule_id} {move.maturity.rank}"},
            sequence=sequence,
            at=move.at,
            action=(DemoteRule if down else PromoteRule).TYPE.removeprefix("rulewheel."),
            rule_id=move.rule_id,
            detail=move.maturity.value,
            reason=move.reason,
        )

    def add_taken_in(self, rule: Rule, sequence: int, time: datetime) -> None:
        self._put(
            {"id": f"{sequence} {rule.id}"},
            sequence=sequence,
            at=time,
            actor=TAKEN_FROM,
            action="rule.take-in",
            rule_id=rule.id,
            detail=_state_of(rule),
        )

    def link(self, command_id: str, **ids: str) -> None:
        """Name the proposal or the rule that a command turned out to make."""
        self._update(audit.c.id == command_id, **ids)

    def newest(
        self, rule_id: str | None, actor: str | None, limit: int | None, offset: int = 0
    ) -> list[AuditEntry]:
        query = self._select(*_ENTRY).select_from(_WITH_OUTCOMES)
        query = query.where(*_of(rule_id, actor)).order_by(
            audit.c.sequence.desc(), audit.c.id.desc()
        )
        return [AuditEntry(**row._mapping) for row in self._run(query.limit(limit).offset(offset))]

    def with_steps(self, rule_id: str) -> list[tuple[int, AuditEntry]]:
        """The oldest first, each with the step that decided it."""
        step = func.coalesce(commands.c.sequence, audit.c.sequence).label("step")
        query = self._select(step, *_ENTRY).select_from(_WITH_OUTCOMES)
        rows = self._run(query.where(audit.c.rule_id == rule_id).order_by(step, audit.c.id))
        return [(row.step, AuditEntry(**row._mapping)) for row in rows]

    def last_edit(self, proposal_id: str) -> AuditEntry | None:
        query = self._select(*_ENTRY).select_from(_WITH_OUTCOMES)
        query = query.where(audit.c.proposal_id == proposal_id, commands.c.refusal.is_(None))
        query = query.where(audit.c.action == EditProposal.TYPE.removeprefix("rulewheel."))
        row = self._run(query.order_by(audit.c.sequence.desc()).limit(1)).first()
        return AuditEntry(**row._mapping) if row else None

    def count(self, rule_id: str | None, actor: str | None) -> int:
        return self._count(*_of(rule_id, actor))

    def first_steps(self) -> dict[str, int]:
        """By rule, the step of its approval."""
        query = self._select(audit.c.rule_id, func.min(audit.c.sequence)).group_by(audit.c.rule_id)
        return {rule_id: step for rule_id, step in self._run(query) if rule_id}

    def last_by_a_person(
        self, until: datetime, rule_ids: Sequence[str] | None
    ) -> dict[str, datetime]:
        """By rule."""
        query = self._select(audit.c.rule_id, func.max(audit.c.at)).group_by(audit.c.rule_id)
        query = query.where(
            audit.c.actor.is_not(None), audit.c.at <= until, *among(audit.c.rule_id, rule_ids)
        )
        return {rule_id: at for rule_id, at in self._run(query) if rule_id}


def _of(rule_id: str | None, actor: str | None) -> list[Where]:
    wanted = (audit.c.rule_id, rule_id), (audit.c.actor, actor)
    return [column == value for column, value in wanted if value]


def _state_of(rule: Rule) -> str:
    if rule.retired_at:
        return "its file is not on this branch" if rule.file_gone else "retired"
    return f"revision {rule.revision}, {rule.maturity}"


def _detail(command: Command) -> str | None:
    match command:
        case ApproveProposal(enforce=True):
            return "enforce"
        case PromoteRule() | DemoteRule():
            return command.to.value
        case EditRule() | EditProposal():
            return ", ".join(command.changes.given())
        case PauseRule():
            return f"until {command.until:%Y-%m-%d %H:%M} UTC" if command.until else "ended"
        case JudgeFinding():
            return f"{command.finding_id} is {str(command.correct).lower()}"
        case LinkCommand():
            return f"{command.relation} {command.target_id}"
    return None
