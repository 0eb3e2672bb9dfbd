"""Listing, finding and searching rules, and asking the graph. Ids may be unique prefixes."""

from dataclasses import dataclass
from datetime import datetime

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.graph import Conflicts, Hotspots, Lineage
from rulewheel.domain.links import Link
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.domain.search import Found, Kind, Query
from rulewheel.errors import WrongCallError
from rulewheel.measures.standing import Standing
from rulewheel_app.services.review.views import RuleView, rule_views
from rulewheel_app.services.served import Count, served
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.jobs.standings import standings_of

_MOST_MATCHES = 1000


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
    if not 0 <= query.limit <= _MOST_MATCHES:
        raise WrongCallError(f"a search's limit must be from 0 to {_MOST_MATCHES}")
    return list(workspace.deployment.search(workspace.project).find(workspace.project, query))


def lineage_of(workspace: Workspace, rule_id: str) -> Lineage:
    rule_id = rule_named(workspace, rule_id).id
    return workspace.deployment.graph(workspace.project).lineage(workspace.project, rule_id)


def conflicts_of(workspace: Workspace) -> Conflicts:
    return workspace.deployment.graph(workspace.project).conflicts(workspace.project)


def hotspots_of(workspace: Workspace, limit: int) -> Hotspots:
    return workspace.deployment.graph(workspace.project).hotspots(workspace.project, limit)


@dataclass(frozen=True)
class RuleFilter:
    """`status` is a maturity, or `retired`. Without one, it stands for all in force."""

    words: str = ""
    status: str | None = None
    severity: str | None = None


def find_rules(
    workspace: Workspace, wanted: RuleFilter, limit: int, offset: int
) -> tuple[list[Standing], int]:
    """The best match first, or without words the newest. Also how many there are."""
    query = Query(wanted.words, Kind.RULE, wanted.status, wanted.severity, limit=_MOST_MATCHES)
    found = search_documents(workspace, query) if query.terms else None
    with workspace.reading() as state:
        ids = state.rules.newest_ids(wanted.status, wanted.severity)
        if found is not None:
            fitting = set(ids)
            ids = [one.document.id for one in found if one.document.id in fitting]
        rules = list(filter(None, map(state.rules.get, ids[offset : offset + limit])))
        return standings_of(state, workspace.deployment.clock(), rules), len(ids)


@served(TokenRole.READER)
def known_rules(workspace: Workspace) -> dict[str, datetime | None]:
    """The id of each, retired ones too, with the end of its pause for everyone."""
    with workspace.reading() as state:
        return {id_: rule.paused_until for id_, rule in state.rules.by_id(retired_too=True).items()}
