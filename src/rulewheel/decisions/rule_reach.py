"""Whether an edit lies within a rule's scope."""

from rulewheel.domain.rules import Rule
from rulewheel.learning.splitting.embedded_changes import change_in_scope


def reaches(rule: Rule, path: str | None) -> bool:
    return path is None or change_in_scope(rule.content.scope, path)
