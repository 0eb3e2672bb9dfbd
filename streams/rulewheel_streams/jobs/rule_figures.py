"""Reading each rule's figures, with the functions that `report` uses."""

from collections import Counter
from datetime import datetime

from rulewheel.measures.figures import Repeats, RuleFigures, unnamed_last
from rulewheel_projections.sql.public_documents import shown
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.jobs.standings import effects_of, standings_of

Maker = tuple[str | None, str | None]


def figures_of(state: Project, now: datetime) -> list[RuleFigures]:
    """Of the rules in force."""
    if not (standings := standings_of(state, now, earlier_too=True)):
        return []
    effects, _ = effects_of(state, standings)
    overrides, evaluated = state.findings.overrides(None, now), state.verdicts.use(None, now, now)
    caught = state.findings.true_by_agent(now)
    makers = state.corrections.agents_of(
        sorted({one.correction_id for standing in standings for one in standing.recurrences})
    )
    return [
        RuleFigures(
            rule_id=rule.id,
            statement=content.statement,
            kind=content.check.kind,
            true_findings=standing.true_findings,
            false_findings=standing.false_findings,
            false_positive_rate=standing.false_positive_rate,
            overrides=overrides.get(rule.id, 0),
            evaluations=standing.evaluations,
            deliveries=standing.deliveries,
            ever_evaluated=evaluated[rule.id].last is not None,
            recurrences=len(standing.recurrences),
            trend=effect.trend,
            corrections_before=effect.before.corrections,
            corrections_after=effect.after.corrections,
            ratio=effect.ratio,
            interval_low=effect.interval[0] if effect.interval else None,
            interval_high=effect.interval[1] if effect.interval else None,
            broken_by=_repeats(
                Counter(makers[one.correction_id] for one in standing.recurrences), caught[rule.id]
            ),
        )
        for standing, effect in zip(standings, effects, strict=True)
        for rule, content in [(standing.rule, shown(standing.rule.content))]
    ]


def _repeats(corrected: Counter[Maker], caught: Counter[Maker]) -> tuple[Repeats, ...]:
    return tuple(
        Repeats(agent=who[0], model=who[1], recurrences=corrected[who], true_findings=caught[who])
        for who in sorted(corrected + caught, key=lambda who: unnamed_last(*who))
    )
