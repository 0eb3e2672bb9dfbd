"""A person's changes to a rule. Its id may be a unique prefix."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from rulewheel.checks.written_scope import whole_scope
from rulewheel.decisions.evolve_rule import evolved
from rulewheel.decisions.rule_commands import STALE_RULE, decide_rule_command
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.errors import RulewheelError, StaleError
from rulewheel.events.decisions import MaturityChanged, RuleRevised
from rulewheel.events.inputs import (
    ChangeRule,
    Changes,
    DemoteRule,
    EditRule,
    PauseRule,
    PromoteRule,
    RestoreRule,
    RetireRule,
)
from rulewheel.publication.public_rule import public
from rulewheel_app.services.review.decide import admitted, decide
from rulewheel_app.services.review.repository_objections import require_reach
from rulewheel_app.services.rules.change_preview import ChangePreview, digest_of, preview_change
from rulewheel_app.services.rules.read_rules import rule_named
from rulewheel_app.services.rules.rule_history import (
    HistoryEntry,
    changes_since,
    content_at,
    rule_history,
)
from rulewheel_app.services.workspace import Workspace

_UNCHANGEABLE = {"written_in"}


class StaleRuleError(StaleError):
    def __init__(self, history: Sequence[HistoryEntry], seen: str) -> None:
        self.changes = changes_since(history, seen)
        by = " and ".join(dict.fromkeys(one.who for one in self.changes)) or "someone"
        cause = f"{by} changed the rule since you saw it"
        if all(one.digest != seen for one in history):
            cause = "that digest is not the rule's as it now stands"
        super().__init__(f"nothing was done, because {cause}")


class UnapprovedError(RulewheelError):
    def __init__(self, preview: ChangePreview) -> None:
        super().__init__("nothing was changed yet: read the preview, and then approve it")
        self.preview = preview


def _is_harmless(preview: ChangePreview) -> bool:
    return not preview.needs_approval


class Lifecycle:
    """Each call returns the rule as it then stands.

    `digest` is that of the rule as the person saw it, or of the preview that they approve.
    `confirm` is asked about any other preview. `here` has the repository to try a check on.
    """

    def __init__(
        self,
        workspace: Workspace,
        rule_id: str,
        digest: str | None = None,
        confirm: Callable[[ChangePreview], bool] = _is_harmless,
        here: Workspace | None = None,
    ) -> None:
        self.workspace = workspace
        self.rule = rule_named(workspace, rule_id)
        self.digest = digest
        self._confirm = confirm
        self._here = here or workspace

    def promote(self, reason: str, to: Maturity | None = None) -> Rule:
        """One level up, unless `to` says."""
        return self._change(
            PromoteRule, reason, to=to or self.rule.maturity.above or Maturity.PROVEN
        )

    def demote(self, reason: str, to: Maturity | None = None) -> Rule:
        """One level down, unless `to` says."""
        return self._change(
            DemoteRule, reason, to=to or self.rule.maturity.below or Maturity.EXPERIMENTAL
        )

    def edit(self, reason: str, changes: Changes) -> Rule:
        content = self.rule.content
        require_reach(self.workspace, content, changes, [one.path for one in content.examples])
        return self._change(EditRule, reason, changes=changes)

    def pause(self, reason: str, until: datetime | None) -> Rule:
        """For everyone. None ends the pause."""
        return self._change(PauseRule, reason, until=until)

    def retire(self, reason: str) -> Rule:
        return self._change(RetireRule, reason)

    def restore(self, reason: str, version: int | None = None) -> Rule:
        """From retirement, or else to a version of its history."""
        if version is None:
            return self._change(RestoreRule, reason)
        if self.rule.retired_at:
            raise RulewheelError("the rule is retired. Restore it first, and then that version")
        old = content_at(rule_history(self.workspace, self.rule.id), version)
        now = public(self.rule.content)
        fields = {n: v for n, v in old if n not in _UNCHANGEABLE and v != getattr(now, n)}
        if "scope" in fields:
            fields["scope"] = whole_scope(old.scope, now.scope)
        return self._change(EditRule, reason, changes=Changes(**fields))

    def _change(self, kind: type[ChangeRule], reason: str, **fields: object) -> Rule:
        seen = self.digest and self.digest[: len(self.rule.digest)]
        fields |= {"rule_id": self.rule.id, "reason": reason}
        if seen in (None, self.rule.digest) and (after := self._previewed(kind, fields)):
            if self.digest != digest_of(self.rule, after):
                preview = preview_change(self.workspace, self._here, self.rule, after)
                if not self._confirm(preview):
                    raise UnapprovedError(preview)
            seen = self.rule.digest
        try:  # a stale one is sent too, so that its refusal is on the record
            decide(self.workspace, kind, digest=seen, **fields)
        except RulewheelError as refusal:
            is_explained = seen not in (None, self.rule.digest) and type(refusal) is RulewheelError
            if not (is_explained or str(refusal) == STALE_RULE):
                raise
            history = rule_history(self.workspace, self.rule.id)
            raise StaleRuleError(history, seen or "") from refusal
        return rule_named(self.workspace, self.rule.id)

    def _previewed(self, kind: type[ChangeRule], fields: dict[str, object]) -> Rule | None:
        """The rule as the command would leave it, if a person is to see that first."""
        event = admitted(self.workspace, kind, **fields)
        # A moment later than any that the rule has, so that a new trial shows under a fixed clock.
        time = max(event.time, self.rule.trial_since + timedelta(microseconds=1))
        old = self.rule.content
        match decide_rule_command(replace(event, time=time), self.rule):
            case [RuleRevised(rule=after)]:
                is_same = (after.content.check, after.content.scope) == (old.check, old.scope)
                return None if is_same else after
            case [MaturityChanged(restarts_trial=True) as move]:
                return evolved(self.rule, move)
        return None
