"""What a person's command does to a rule."""

from datetime import datetime

from rulewheel.decisions.quotations import BLANK
from rulewheel.domain.rules import Maturity, Rule, RuleContent
from rulewheel.errors import BadInputError
from rulewheel.events.decisions import (
    CommandRefused,
    Decision,
    FindingJudged,
    MaturityChanged,
    RuleAwaited,
    RulePaused,
    RuleRestored,
    RuleRetired,
    RuleRevised,
)
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import (
    ChangeRule,
    DemoteRule,
    EditRule,
    JudgeFinding,
    PauseRule,
    PromoteRule,
    RestoreRule,
    RetireRule,
    RuleCommand,
)
from rulewheel.learning.validity import with_changes

STALE_RULE = "the rule has changed since it was shown"


def decide_rule_command(event: Event[RuleCommand], rule: Rule | None) -> list[Decision]:
    command = event.data
    if isinstance(command, JudgeFinding):  # it commutes, and counts once its finding is known
        return [FindingJudged(**dict(command), command_id=event.id, at=event.time)]
    if rule is None:
        return [RuleAwaited(command_id=event.id, rule_id=command.rule_id)]
    assert isinstance(command, ChangeRule)
    decisions = _change(command, event, rule)
    # What changes nothing, as a second click does, overwrites nobody's work.
    takes_effect = decisions and not isinstance(decisions[0], CommandRefused)
    if takes_effect and command.digest not in (None, rule.digest):
        return [CommandRefused(command_id=event.id, reason=STALE_RULE)]
    return decisions


def _change(command: ChangeRule, event: Event[RuleCommand], rule: Rule) -> list[Decision]:
    if isinstance(command, RetireRule):
        # A mirror's file may merely be gone, and this puts its retirement on record.
        is_done = rule.retired_at and not rule.mirrored
        return [] if is_done else [RuleRetired(rule_id=rule.id, at=event.time)]
    if rule.content == BLANK:
        return [CommandRefused(command_id=event.id, reason="the rule's words were forgotten")]
    if isinstance(command, RestoreRule):
        return [RuleRestored(rule_id=rule.id, at=event.time)] if rule.retired_at else []
    try:
        require_in_force(rule)
        if isinstance(command, EditRule):
            return _edit(command, event.time, rule)
        if isinstance(command, PauseRule):
            is_news = command.until != rule.paused_until
            return [RulePaused(rule_id=rule.id, until=command.until)] if is_news else []
        assert isinstance(command, PromoteRule | DemoteRule)
        return _move(command, event.time, rule)
    except BadInputError as refusal:
        return [CommandRefused(command_id=event.id, reason=str(refusal))]


def revised(rule: Rule, content: RuleContent, time: datetime, narrows: bool = False) -> Rule:
    """A check that flags other things must earn its place again. One that flags less keeps it."""
    update: dict[str, object] = {
        "content": content,
        "revision": rule.revision + 1,
        "revised_at": time,
    }
    other_check = content.check != rule.content.check
    update["inherited"] = (
        rule.inherited and content.check.replacements == rule.content.check.replacements
    )
    if other_check or _excludes_more(rule.content.scope, content.scope):
        update["trial_since"] = time
    if other_check and not narrows and not rule.shadow:
        update |= {"maturity": Maturity.EXPERIMENTAL, "matured_at": time}
    return rule.model_copy(update=update)


def require_in_force(rule: Rule) -> None:
    if rule.retired_at:
        raise BadInputError("the rule is retired")


def _edit(command: EditRule, time: datetime, rule: Rule) -> list[Decision]:
    content = with_changes(rule.content, command.changes.given())
    return [] if content == rule.content else [RuleRevised(rule=revised(rule, content, time))]


def _move(command: PromoteRule | DemoteRule, time: datetime, rule: Rule) -> list[Decision]:
    if command.to is rule.maturity:
        return []
    down = isinstance(command, DemoteRule)
    if (command.to.rank < rule.maturity.rank) != down:
        raise BadInputError(
            f"the rule is {rule.maturity}, so {command.to} is no {'de' if down else 'pro'}motion"
        )
    return [
        MaturityChanged(
            rule_id=rule.id,
            maturity=command.to,
            at=time,
            actor=command.actor,
            reason=command.reason,
            restarts_trial=down,  # or the job would promote it again tomorrow
        )
    ]


def _excludes_more(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    had, has = ({glob for glob in scope if not glob.startswith("!")} for scope in (old, new))
    fewer = bool(has) and not (had and had <= has)
    return fewer or any(glob.startswith("!") and glob not in old for glob in new)
