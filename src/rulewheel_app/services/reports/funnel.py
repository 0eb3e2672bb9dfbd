"""The funnel from corrections to rules that hold, by source."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

from rulewheel.domain.proposals import Origin, Status
from rulewheel.domain.values import Value
from rulewheel.personal_names import personal_rule_in
from rulewheel_app.services.capture.signal_weights import signal_weights
from rulewheel_app.services.reports.rule_reports import RuleReport, rule_reports
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.proposals import Outline
from rulewheel_projections.sql.state.sources import Sources

_RECENT, _ORPHANED = timedelta(days=7), timedelta(days=14)
_LEAST_PROMOTED, _MOST_DISMISSED = 0.3, 0.5
# Below this many, a share says nothing.
_FEW = 4


class Funnel(Value):
    """The shares are of all its proposals. `warnings` name the metrics that are out of bounds."""

    source: str
    corrections: int
    proposals: int
    emitted_7_days: int
    promoted: float | None
    dismissed: float | None
    orphaned_14_days: int
    rules_with_recurrence: int
    down_weighted_signals: dict[str, int]
    warnings: tuple[str, ...] = ()


class ProjectReport(Value):
    items: tuple[RuleReport, ...]
    total: int
    funnel: tuple[Funnel, ...]


def project_report(workspace: Workspace) -> ProjectReport:
    rules = rule_reports(workspace)
    funnel = funnels(workspace, [rule.rule_id for rule in rules if rule.recurrences])
    return ProjectReport(items=tuple(rules), total=len(rules), funnel=tuple(funnel))


def funnels(workspace: Workspace, recurring: Collection[str]) -> list[Funnel]:
    """That of `all` first. `recurring` are the ids of the rules that have a recurrence."""
    with workspace.reading() as state:
        sources = Sources(state.connection, state.name)
        captured, origins = sources.corrections(), sources.of_proposals()
        dismissed = sources.dismissed_signals()
        lowered = signal_weights(state) if dismissed else {}
        proposals, rules = state.proposals.outlines(), state.rules.by_id()
    by_source: dict[str, list[Outline]] = defaultdict(list)
    for proposal in proposals:
        own = proposal.origin is not Origin.CORRECTIONS
        by_source[proposal.origin if own else origins.get(proposal.id, "unknown")].append(proposal)
    failed = {rules[id_].proposal_id for id_ in recurring if id_ in rules}
    now = workspace.deployment.clock()

    def funnel(name: str, count: int, own: Sequence[Outline], fired: Counter[str]) -> Funnel:
        signals = {signal: times for signal, times in fired.most_common() if signal in lowered}
        return _funnel(name.removeprefix("rulewheel/"), count, own, failed, signals, now)

    whole = funnel("all", sum(captured.values()), proposals, sum(dismissed.values(), Counter()))
    names = sorted({*captured, *by_source})
    return [whole, *(funnel(n, captured.get(n, 0), by_source[n], dismissed[n]) for n in names)]


def _funnel(
    source: str,
    corrections: int,
    proposals: Sequence[Outline],
    failed: Collection[str],
    signals: dict[str, int],
    now: datetime,
) -> Funnel:
    statuses = Counter(
        Status.APPROVED if personal_rule_in(p.reason) else p.status for p in proposals
    )
    total = len(proposals)
    pending = [proposal for proposal in proposals if proposal.status is Status.PENDING]
    funnel = Funnel(
        source=source,
        corrections=corrections,
        proposals=total,
        emitted_7_days=sum(now - _RECENT <= one.created_at <= now for one in proposals),
        promoted=round(statuses[Status.APPROVED] / total, 3) if total else None,
        dismissed=round(statuses[Status.DISMISSED] / total, 3) if total else None,
        orphaned_14_days=sum(one.created_at < now - _ORPHANED for one in pending),
        rules_with_recurrence=sum(one.id in failed for one in proposals),
        down_weighted_signals=signals,
    )
    return funnel.model_copy(update={"warnings": tuple(_warnings(funnel))})


def _warnings(funnel: Funnel) -> Iterator[str]:
    if not funnel.emitted_7_days:
        yield "emitted_7_days"
    if funnel.proposals >= _FEW and (funnel.promoted or 0) < _LEAST_PROMOTED:
        yield "promoted"
    if funnel.proposals >= _FEW and (funnel.dismissed or 0) > _MOST_DISMISSED:
        yield "dismissed"
    if funnel.orphaned_14_days:
        yield "orphaned_14_days"
    if funnel.rules_with_recurrence:
        yield "rules_with_recurrence"
    most = max(funnel.down_weighted_signals.values(), default=0)
    if most >= _FEW and 2 * most > sum(funnel.down_weighted_signals.values()):
        yield "down_weighted_signals"
