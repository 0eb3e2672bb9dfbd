"""The rules whose fixes `check --fix` leaves alone."""

from collections.abc import Sequence
from pathlib import Path

from rulewheel.checks.findings import ActiveCheck
from rulewheel_app.services.admin.trust import untrusted_rules
from rulewheel_app.services.workspace import Workspace


def withheld_fixes(
    workspace: Workspace, folder: Path, checks: Sequence[ActiveCheck], unsafe: bool
) -> dict[str, str]:
    """By rule, what to say of its fixes. Only `unsafe` lets a rule in shadow change a file."""
    withheld = {
        each.id: "are unproven, as the rule is in shadow: `--fix --unsafe-fixes` applies them"
        for each in checks
        if each.shadow and not (unsafe or each.pending) and each.check.replacements
    }
    if committed := {rule.id: rule.check for rule in untrusted_rules(folder)}:
        with workspace.reading() as state:  # the journal may be ahead of the hook's copy
            approved = {
                id_: rule.content.check
                for id_, rule in state.rules.by_id().items()
                if not rule.inherited
            }
        for each in checks:
            if each.id in committed and each.check != approved.get(each.id):
                withheld[each.id] = "came with the repository, and need `rulewheel trust`"
    return withheld
