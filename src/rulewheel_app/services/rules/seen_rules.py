"""What a person last saw of each rule in the terminal, where no form carries it for them."""

from collections.abc import Mapping
from contextlib import suppress

from rulewheel.domain.rules import TAKEN_FROM, Rule
from rulewheel.errors import OutageError
from rulewheel_app.services.workspace import Workspace


def note_seen(workspace: Workspace, digests: Mapping[str, str], whole: bool = True) -> None:
    """By rule. A line of a list is not the `whole` rule, so it passes for no later change."""
    with suppress(OutageError):  # reading must work where nothing can be written
        marks = workspace.bookmarks("rules seen", workspace.actor)
        known = marks.all()
        news = {id_: new for id_, new in digests.items() if new and new != known.get(id_)}
        marks.put({id_: new for id_, new in news.items() if whole or id_ not in known})


def digest_seen(workspace: Workspace, rule: Rule, is_relative: bool = False) -> str | None:
    """Only if the rule has changed since in a way that the person has to read first.

    That is any change made elsewhere, even in their name: two people may share a token. What came
    by git they pulled themselves, and graduation is routine. Those count only if the command
    `is_relative`, as "one level up" is, and the level is no longer the one that they saw.
    """
    seen = workspace.bookmarks("rules seen", workspace.actor).all().get(rule.id)
    if seen is None or seen == rule.digest:
        return None
    from rulewheel_app.services.rules.rule_history import changes_since, rule_history  # slow

    for change in changes_since(rule_history(workspace, rule.id), seen):
        has_moved = any(one.field == "maturity" for one in change.differences)
        if change.actor not in (None, TAKEN_FROM) or (is_relative and has_moved):
            return seen
    return None
