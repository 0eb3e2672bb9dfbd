"""What the summary rests on. Each figure comes from a measure that is defined elsewhere."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from textwrap import shorten
from urllib.parse import quote

from rulewheel.domain.links import Relation
from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import TAKEN_FROM, Rule
from rulewheel.errors import RulewheelError
from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.services.reports.funnel import ProjectReport
from rulewheel_app.services.reports.rule_reports import RuleReport
from rulewheel_app.services.reports.summary.lines import Line, NamedRule
from rulewheel_app.services.reports.watched_sources import Watch
from rulewheel_app.services.sync.committed_rules import only_committed
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID
from rulewheel_projections.sql.state.findings import Tally

_LONGEST_STATEMENT = 160


@dataclass(frozen=True)
class RuleFacts:
    """`lately` and `unjudged` are of the period. `false_before` is of earlier trials."""

    rule: Rule
    report: RuleReport
    name: NamedRule
    lately: Tally
    unjudged: int
    false_before: int
    unwatched: bool

    @property
    def came_by_git(self) -> bool:
        return self.rule.approved_by == TAKEN_FROM

    def has(self, concern: str) -> bool:
        return any(one.startswith(f"{concern}:") for one in self.report.concerns)

    def line(self, text: str) -> Line:
        return Line(text=text, rules=(self.name,))

    def step(self, text: str, command: str, place: str = "") -> Line:
        """`command` has `{}` for the id."""
        return Line(
            text=text,
            rules=(self.name,),
            command=f"rulewheel {command.format(shlex.quote(self.name.short_id))}",
            page=f"/rules/{quote(self.rule.id, safe='')}{place}",
        )


@dataclass(frozen=True)
class Facts:
    """`findings` counts all of the period by judgement, those of retired rules too."""

    at: datetime
    since: datetime | None
    rules: Sequence[RuleFacts]
    findings: Mapping[bool | None, int]
    conflicts: Sequence[tuple[RuleFacts, RuleFacts]]
    corrections: int
    pending: int
    unfinished: int
    only_committed: int
    is_shared: bool
    is_personal: bool

    @property
    def caught(self) -> int:
        return sum(one.lately.true for one in self.rules)

    @property
    def none_was_used(self) -> bool:
        return not any(one.report.evaluations or one.report.deliveries for one in self.rules)


def facts_of(workspace: Workspace, whole: ProjectReport, since: datetime | None) -> Facts:
    settings, now = workspace.deployment.settings, workspace.deployment.clock()
    with workspace.reading() as state:
        known, pending = state.rules.by_id(retired_too=True), state.proposals.count(Status.PENDING)
        tallies = state.findings.tallies(None, now, since)
        ever = state.findings.outcomes(None, now)
        outcomes = state.findings.outcomes(since, now) if since else ever
        links = [one for one in state.links.all() if one.relation is Relation.CONFLICTS_WITH]
    watch, ripe = Watch(workspace), now - timedelta(days=settings.recurrence_grace_days)
    prefixes = Counter(id_[:SHORT_ID] for id_ in known)
    rules = {
        id_: RuleFacts(
            rule=known[id_],
            report=report,
            name=_named(report, is_ambiguous=prefixes[id_[:SHORT_ID]] > 1),
            lately=tallies.get(id_, Tally()),
            unjudged=outcomes[id_, None],
            false_before=ever[id_, False] - report.false_findings,
            unwatched=report.approved_at < ripe and bool(watch.blindness(report)),
        )
        for report in whole.items
        for id_ in [report.rule_id]
    }
    findings: Counter[bool | None] = Counter()
    for (_, judgement), count in outcomes.items():
        findings[judgement] += count
    return Facts(
        at=now,
        since=since,
        rules=list(rules.values()),
        findings=findings,
        conflicts=[
            (rules[one.rule_id], rules[one.target_id])
            for one in links
            if one.rule_id in rules and one.target_id in rules
        ],
        corrections=whole.funnel[0].corrections,
        pending=pending,
        unfinished=workspace.unfinished(),
        only_committed=_only_committed(workspace),
        is_shared=bool(settings.database_url or workspace.by_token),
        is_personal=workspace.project == PERSONAL_PROJECT,
    )


def _named(report: RuleReport, is_ambiguous: bool) -> NamedRule:
    id_, whole = report.rule_id, " ".join(report.statement.split())
    cut = shorten(whole, _LONGEST_STATEMENT, placeholder=" …", break_on_hyphens=False)
    # Some scripts put no space between words.
    statement = f"{whole[:_LONGEST_STATEMENT]}…" if cut == "…" else cut
    return NamedRule(id=id_, short_id=id_ if is_ambiguous else id_[:SHORT_ID], statement=statement)


def _only_committed(workspace: Workspace) -> int:
    with suppress(RulewheelError):  # a damaged bundle must not hide what the journal knows
        return len(only_committed(workspace, workspace.folder)) if workspace.folder else 0
    return 0
