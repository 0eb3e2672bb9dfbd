"""A person's changes to the links between rules. Ids may be unique prefixes."""

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.links import Link, Relation
from rulewheel.events.inputs import (
    LinkCommand,
    LinkRules,
    UnlinkRules,
)
from rulewheel_app.services.review.decide import decide
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace


@served(TokenRole.MAINTAINER)
def change_link(
    workspace: Workspace,
    ends: tuple[str, str],
    relation: Relation,
    reason: str | None,
    remove: bool,
) -> tuple[Link, bool]:
    """Returns the link, and whether it was there before."""
    with workspace.reading() as state:
        rule_id, target_id = map(state.rules.full_id, ends)
        existed = state.links.like(Link.between(rule_id, relation, target_id)) is not None
    kind: type[LinkCommand] = UnlinkRules if remove else LinkRules
    fields = {"rule_id": rule_id, "relation": relation, "target_id": target_id, "reason": reason}
    return decide(workspace, kind, **fields).link, existed
