"""Linking rules. Ids may be unique prefixes."""

from rulewheel.domain.links import Link, Relation
from rulewheel.domain.values import valid
from rulewheel.events.inputs import LinkCommand, LinkRules, UnlinkRules
from rulewheel_app.services.workspace import Workspace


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
    command = valid(
        UnlinkRules if remove else LinkRules,
        actor=workspace.actor,
        rule_id=rule_id,
        relation=relation,
        target_id=target_id,
        reason=reason,
    )
    sent = workspace.carry_out(command).data
    assert isinstance(sent, LinkCommand)  # its reason is now redacted
    return sent.link, existed
