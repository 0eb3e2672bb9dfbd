"""An entry of the audit log: who decided what."""

from datetime import datetime

from rulewheel.domain.values import Value


class AuditEntry(Value):
    """`actor` is None for a job. With `refusal` or `waits_for`, the command changed nothing."""

    at: datetime
    actor: str | None
    action: str
    rule_id: str | None
    proposal_id: str | None
    detail: str | None
    reason: str | None
    refusal: str | None
    waits_for: str | None

    @property
    def who(self) -> str:
        return self.actor or "auto_promote_rules"

    @property
    def note(self) -> str:
        refusal = self.refusal and f"refused: {self.refusal}"
        waiting = self.waits_for and f"waits for {self.waits_for}"
        return "; ".join(filter(None, (self.detail, self.reason, refusal, waiting)))
