"""Whether a pack's rule, or a personal one, makes a project's draft needless."""

from contextlib import suppress
from pathlib import Path

from rulewheel.domain.rules import RuleContent
from rulewheel.errors import RulewheelError
from rulewheel.learning.comparing.conflicts import conflict
from rulewheel.learning.comparing.lesson_likeness import ALIKE, Teaching, likeness
from rulewheel.learning.comparing.scope_overlap import lies_within
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.destinations.levels import pack_rules, personal_rules, placed_rules
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.terminal import SHORT_ID


def covering_rule(home: Path, folder: Path, project: str, content: RuleContent) -> str | None:
    """What to call it."""
    with suppress(RulewheelError):  # then the draft is offered, and `check` names the fault
        top = carrier_of(folder)
        packs = pack_rules(top) if top and project_in(top) == project else []
        for rule in placed_rules((), packs, personal_rules(hook_home(home, folder))):
            if rule.in_force and _covers(rule, content):
                return f"{rule.level} rule {rule.id[:SHORT_ID]}"
    return None


def _covers(rule: RuleContent, draft: RuleContent) -> bool:
    """A draft with a check adds something, unless the rule's own does the same."""
    if (draft.check.runs and not rule.check.runs) or not lies_within(draft.scope, rule.scope):
        return False
    needed = 1 if draft.check.runs else ALIKE
    return likeness(Teaching(draft), Teaching(rule)) >= needed and not conflict(draft, rule)
