"""What a person last saw of each rule in the terminal, where no form carries it for them."""

from collections.abc import Mapping
from contextlib import suppress

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.rules import TAKEN_FROM, Rule
from rulewheel.errors import OutageError
from rulewheel_app.services.review.rule_history import changes_since, rule_history
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace


def note_seen(workspace: Workspace, digests: Mapping[str, str]) -> None:
    """By rule. Reading must work where nothing can be written."""
    with suppress(OutageError):
        marks = workspace.bookmarks("rules seen", workspace.actor)
        known = marks.all()
        marks.put({id_: new for id_, new in digests.items() if new and new != known.get(id_)})


def digest_seen(workspace: Workspace, rule: Rule) -> str | None:
    """Only if another person has changed the rule since. What came by git, the person pulled."""
    seen = workspace.bookmarks("rules seen", workspace.actor).all().get(rule.id)
    is_news = seen and seen != rule.digest and changed_by_another(workspace, rule.id, seen)
    return seen if is_news else None


@served(TokenRole.MAINTAINER)
def changed_by_another(workspace: Workspace, rule_id: str, digest: str) -> bool:
    changes = changes_since(rule_history(workspace, rule_id), digest)
    return any(one.actor not in (None, TAKEN_FROM, workspace.actor) for one in changes)
