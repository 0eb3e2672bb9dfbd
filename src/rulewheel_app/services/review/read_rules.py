"""Listing, finding and searching rules, and asking the graph. Ids may be unique prefixes."""

from rulewheel.domain.graph import Conflicts, Hotspots, Lineage
from rulewheel.domain.links import Link
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.domain.search import Found, Query
from rulewheel_app.services.review.views import RuleView, rule_views
from rulewheel_app.services.workspace import Workspace


class LinkedRule(RuleView):
    links: tuple[Link, ...]


def list_rules(
    workspace: Workspace,
    retired: bool = False,
    maturity: Maturity | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> tuple[list[RuleView], int]:
    """A page of them, and how many there are."""
    with workspace.reading() as state:
        rules = [r for r in state.rules.by_id(retired).values() if maturity in (None, r.maturity)]
        return rule_views(state, rules[offset:][:limit]), len(rules)


def rule_named(workspace: Workspace, rule_id: str) -> Rule:
    with workspace.reading() as state:
        return state.rules.named(rule_id)


def view_of(workspace: Workspace, rule: Rule) -> RuleView:
    with workspace.reading() as state:
        return rule_views(state, [rule])[0]


def linked_rule(workspace: Workspace, rule_id: str) -> LinkedRule:
    view = view_of(workspace, rule_named(workspace, rule_id))
    with workspace.reading() as state:
        return LinkedRule(**dict(view), links=tuple(state.links.touching(view.id)))


def search_documents(workspace: Workspace, query: Query) -> list[Found]:
    return list(workspace.deployment.search(workspace.project).find(workspace.project, query))


def lineage_of(workspace: Workspace, rule_id: str) -> Lineage:
    rule_id = rule_named(workspace, rule_id).id
    return workspace.deployment.graph(workspace.project).lineage(workspace.project, rule_id)


def conflicts_of(workspace: Workspace) -> Conflicts:
    return workspace.deployment.graph(workspace.project).conflicts(workspace.project)


def hotspots_of(workspace: Workspace, limit: int) -> Hotspots:
    return workspace.deployment.graph(workspace.project).hotspots(workspace.project, limit)
