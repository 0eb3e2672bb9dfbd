"""An entry of the audit log: who decided what."""

from datetime import datetime

from rulewheel.domain.values import Value

_IN_WORDS = {
    "proposal.approve": "approved a proposal",
    "rule.promote": "promoted it",
    "rule.demote": "demoted it",
    "rule.edit": "edited it",
    "rule.retire": "retired it",
    "rule.restore": "restored it",
    "rule.pause": "changed its pause",
    "rule.take-in": "brought it by git",
    "rule.link": "linked it",
    "rule.unlink": "unlinked it",
    "finding.judge": "judged a finding",
}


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
    def in_words(self) -> str:
        """As a rule's own history says it."""
        if self.refusal or self.waits_for:
            return f"tried to {self.action.rpartition('.')[2]}"
        return _IN_WORDS.get(self.action, self.action)

    @property
    def may_change_a_rule(self) -> bool:
        return not (self.refusal or self.waits_for or self.action.startswith("finding."))

    @property
    def note(self) -> str:
        refusal = self.refusal and f"refused: {self.refusal}"
        waiting = self.waits_for and f"waits for {self.waits_for}"
        return "; ".join(filter(None, (self.detail, self.reason, refusal, waiting)))
