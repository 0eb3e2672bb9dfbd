"""A project at a glance: its rules, and how far each stage of the pipeline is behind."""

from collections import Counter
from dataclasses import dataclass

from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import Rule
from rulewheel.errors import OutageError
from rulewheel_app.services.reports.funnel import Funnel, funnels
from rulewheel_app.services.reports.rule_reports import all_concerns
from rulewheel_app.services.rules.rule_catalog import Catalog, CatalogRule
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.state.pull_requests import waiting_merges
from rulewheel_streams.jobs.standings import standings_of

_TOP_RULES = 5


@dataclass(frozen=True)
class Overview:
    """A mistake was caught when its finding is judged true, even by a rule since retired."""

    pending: int
    maturities: Counter[str]
    findings: int
    caught: int
    top_rules: list[tuple[CatalogRule, int]]
    conflicts: list[tuple[CatalogRule, CatalogRule, str]]
    attention: list[tuple[Rule, list[str]]]
    funnels: list[Funnel]

    @property
    def caught_by_others(self) -> int:
        return self.caught - sum(count for _, count in self.top_rules)


def overview_of(workspace: Workspace) -> Overview:
    deployment = workspace.deployment
    with workspace.reading() as state:
        standings = standings_of(state, deployment.clock())
        pending, found = state.proposals.count(Status.PENDING), state.findings.counts()
        caught, challenged = Counter(state.findings.caught()), state.findings.challenged()
    rules = {standing.rule.id: standing.rule for standing in standings}
    catalog, attention = Catalog(workspace), []
    top_rules = [(catalog.all[id_], n) for id_, n in caught.most_common() if id_ in catalog.all]
    for standing in sorted(standings, key=lambda one: -one.false_findings - len(one.recurrences)):
        concerns = all_concerns(standing, deployment.settings, challenged)
        attention += [(standing.rule, concerns)] * bool(concerns)
    return Overview(
        pending=pending,
        maturities=Counter(rule.maturity.value for rule in rules.values()),
        findings=sum(found.values()),
        caught=caught.total(),
        top_rules=top_rules[:_TOP_RULES],
        conflicts=catalog.conflicting_pairs,
        attention=attention,
        funnels=funnels(workspace, [one.rule.id for one in standings if one.recurrences]),
    )


def lags_of(workspace: Workspace) -> dict[str, int | None]:
    """In events for the log, which all projects share, in merges, and else in steps.

    None is an outage.
    """
    deployment = workspace.deployment
    try:
        unapplied = deployment.log.unapplied()
    except OutageError:
        unapplied = None
    with workspace.reading() as state:
        last = state.steps.last()
    waiting = sum(one.project == workspace.project for one in waiting_merges(deployment.database))
    merges = {"merges": waiting} if waiting or deployment.settings.github_webhook_secret else {}
    return {"log": unapplied, **merges} | {
        name: max(0, last - Follower(deployment.database, name).reached(workspace.project))
        for name in deployment.followers
    }
