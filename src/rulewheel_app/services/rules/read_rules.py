"""Listing, finding and searching rules, and asking the graph. Ids may be unique prefixes."""

from collections.abc import Iterator
from datetime import datetime

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.graph import Conflicts, Hotspots, Lineage
from rulewheel.domain.links import Link
from rulewheel.domain.rules import Maturity, Rule, RuleContent
from rulewheel.domain.search import Found, Kind, Query, content_document, searched_text
from rulewheel.errors import WrongCallError
from rulewheel.publication.public_rule import public, spelled_out
from rulewheel_app.services.review.views import RuleView, rule_views
from rulewheel_app.services.served import Count, served
from rulewheel_app.services.workspace import Workspace

MOST_MATCHES = 1000
_SHORTEST_ID = 4


class LinkedRule(RuleView):
    links: tuple[Link, ...]


@served(TokenRole.READER)
def list_rules(
    workspace: Workspace,
    retired: bool = False,
    maturity: Maturity | None = None,
    limit: Count | None = None,
    offset: Count = 0,
) -> tuple[list[RuleView], int]:
    """A page of them, and how many there are."""
    with workspace.reading() as state:
        rules = [r for r in state.rules.by_id(retired).values() if maturity in (None, r.maturity)]
        return rule_views(state, rules[offset:][:limit]), len(rules)


@served(TokenRole.MAINTAINER)
def rule_named(workspace: Workspace, rule_id: str) -> Rule:
    with workspace.reading() as state:
        return state.rules.named(rule_id)


@served(TokenRole.MAINTAINER)
def view_of(workspace: Workspace, rule: Rule) -> RuleView:
    with workspace.reading() as state:
        return rule_views(state, [rule])[0]


@served(TokenRole.READER)
def linked_rule(workspace: Workspace, rule_id: str) -> LinkedRule:
    view = view_of(workspace, rule_named(workspace, rule_id))
    with workspace.reading() as state:
        return LinkedRule(**dict(view), links=tuple(state.links.touching(view.id)))


@served(TokenRole.READER)
def search_documents(workspace: Workspace, query: Query) -> list[Found]:
    if not 0 <= query.limit <= MOST_MATCHES:
        raise WrongCallError(f"a search's limit must be from 0 to {MOST_MATCHES}")
    found = {(Kind.RULE, one.document.id): one for one in _rules_spelled(workspace, query)}
    # An index knows only words, and takes a text without any for a search for everything.
    if query.terms or not query.text.strip():
        for one in workspace.deployment.search(workspace.project).find(workspace.project, query):
            found[one.document.kind, one.document.id] = one
    return list(found.values())[: query.limit]


def holds_words(id_: str, content: RuleContent, query: Query) -> bool:
    """For a rule that is in no index."""
    text = f"{content.statement} {searched_text(content)}".lower()
    has_all = all(term in text for term in query.terms) and (query.terms or not query.text.strip())
    return bool(has_all) or _spells(id_, content, query)


def _spells(id_: str, content: RuleContent, query: Query) -> bool:
    """The query is its id, or has signs, such as `===`, and stands in the rule as it is."""
    wanted = query.text.strip().lower()
    if len(wanted) >= _SHORTEST_ID and id_.lower().startswith(wanted):
        return True
    if wanted.split() == query.terms:
        return False
    texts = content.statement, searched_text(content), *spelled_out(content.check)
    return any(wanted in text.lower() for text in texts)


def _rules_spelled(workspace: Workspace, query: Query) -> Iterator[Found]:
    if query.kind not in (None, Kind.RULE) or not query.text.strip():
        return
    with workspace.reading() as state:
        rules = state.rules.by_id(retired_too=True).values()
    for rule in (one for one in rules if _spells(one.id, one.content, query)):
        content = public(rule.content)
        document = content_document(Kind.RULE, rule.id, content, rule.status)
        fits = all(getattr(document, name) == value for name, value in query.filters.items())
        if fits and _spells(rule.id, content, query):
            yield Found(document, document.title)


def lineage_of(workspace: Workspace, rule_id: str) -> Lineage:
    rule_id = rule_named(workspace, rule_id).id
    return workspace.deployment.graph(workspace.project).lineage(workspace.project, rule_id)


def conflicts_of(workspace: Workspace) -> Conflicts:
    return workspace.deployment.graph(workspace.project).conflicts(workspace.project)


def hotspots_of(workspace: Workspace, limit: int) -> Hotspots:
    return workspace.deployment.graph(workspace.project).hotspots(workspace.project, limit)


@served(TokenRole.READER)
def known_rules(workspace: Workspace) -> dict[str, datetime | None]:
    """The id of each, retired ones too, with the end of its pause for everyone."""
    with workspace.reading() as state:
        return {id_: rule.paused_until for id_, rule in state.rules.by_id(retired_too=True).items()}
