"""Each rule's record, effect and health, as JSON shows them. Add fields, and rename none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import Field

from rulewheel.decisions.graduation import Shortfall, needs_of
from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.audit import AuditEntry
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.domain.values import Value
from rulewheel.measures.effect import Effect
from rulewheel.measures.health import Health, concerns_of, health_of
from rulewheel.measures.standing import Recurrence, Standing
from rulewheel.publication.public_rule import public
from rulewheel_app.config.settings import Settings
from rulewheel_app.services.served import Count, served
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.jobs.standings import effects_of, ids_to_ask_for, standings_of


class RuleReport(Value):
    """Judgements are those of the rule's trial, and use is that of the last 90 days."""

    rule_id: str
    statement: str
    kind: str
    maturity_level: Maturity
    approved_at: datetime
    revised_at: datetime
    trial_since: datetime
    retired_at: datetime | None
    true_findings: int
    false_findings: int
    false_positive_rate: float | None
    overrides: int = Field(description="How often a person let an agent past it.")
    evaluations: int
    deliveries: int
    last_active: datetime | None
    needs: Shortfall | None
    effect: Effect
    corrected_at: tuple[datetime, ...]
    corrected_in: dict[str, int] = Field(description="How many of those each source saw.")
    recurrences: tuple[Recurrence, ...]
    health: Health
    concerns: tuple[str, ...]


@served(TokenRole.READER)
def rule_report(workspace: Workspace, rule_id: str) -> RuleReport:
    with workspace.reading() as state:
        rule = state.rules.named(rule_id)
    return rule_reports(workspace, [rule])[0]


def rule_reports(workspace: Workspace, rules: Sequence[Rule] | None = None) -> list[RuleReport]:
    """Of these rules, or else of all that are in force, the oldest first."""
    settings, now = workspace.deployment.settings, workspace.deployment.clock()
    with workspace.reading() as state:
        standings = standings_of(state, now, rules, earlier_too=True)
        ids = ids_to_ask_for(rules)
        tended, challenged = state.audit.last_by_a_person(now, ids), state.findings.challenged(ids)
        overrides = state.findings.overrides(ids, now)
        effects, channels = effects_of(state, standings)
    bar = settings.bar
    return [
        RuleReport(
            rule_id=rule.id,
            statement=content.statement,
            kind=content.check.kind,
            maturity_level=rule.maturity,
            approved_at=rule.approved_at,
            revised_at=rule.revised_at,
            trial_since=rule.trial_since,
            retired_at=rule.retired_at,
            true_findings=standing.true_findings,
            false_findings=standing.false_findings,
            false_positive_rate=standing.false_positive_rate,
            overrides=overrides.get(rule.id, 0),
            evaluations=standing.evaluations,
            deliveries=standing.deliveries,
            last_active=standing.last_active,
            needs=needs_of(standing, bar),
            effect=effect,
            corrected_at=tuple(one.occurred_at for one in standing.corrections),
            corrected_in=Counter(channels[one.correction_id] for one in standing.corrections),
            recurrences=standing.recurrences,
            health=health_of(standing, tended.get(rule.id)),
            concerns=tuple(all_concerns(standing, settings, challenged)),
        )
        for standing, effect in zip(standings, effects, strict=True)
        for rule, content in [(standing.rule, public(standing.rule.content))]
    ]


def all_concerns(
    standing: Standing, settings: Settings, challenged: Mapping[str, int]
) -> list[str]:
    """`challenged` counts, by rule, the findings that wait for a person."""
    concerns = concerns_of(standing, settings.bar, settings.min_corrections)
    if (count := challenged.get(standing.rule.id)) and not standing.rule.retired_at:
        concerns.append(f"challenged: an agent doubts {count} of its findings")
    return concerns


@served(TokenRole.READER)
def audit_log(
    workspace: Workspace,
    rule_id: str | None = None,
    actor: str | None = None,
    limit: Count | None = None,
    offset: Count = 0,
) -> tuple[list[AuditEntry], int]:
    """The newest first, and how many there are."""
    with workspace.reading() as state:
        rule_id = state.rules.full_id(rule_id) if rule_id else None
        return state.audit.newest(rule_id, actor, limit, offset), state.audit.count(rule_id, actor)
