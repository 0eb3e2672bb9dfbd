"""A rule's figures for analysts, and the questions that they answer. Add fields; rename none."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from pydantic import Field

from rulewheel.domain.values import Value
from rulewheel.measures.effect import Trend


class Repeats(Value):
    """How often one agent, on one model, made a mistake that a rule names."""

    agent: str | None
    model: str | None
    recurrences: int = Field(description="A person had to correct it again.")
    true_findings: int = Field(description="The rule caught it, and was right.")


class Repeater(Repeats):
    rules: int = Field(description="How many rules it broke.")


class RuleFigures(Value):
    """As `report` gives them. `ratio` is the mistake's rate after approval over that before."""

    rule_id: str
    statement: str
    kind: str
    true_findings: int
    false_findings: int
    false_positive_rate: float | None
    overrides: int
    evaluations: int = Field(description="In the last 90 days, like the deliveries.")
    deliveries: int
    ever_evaluated: bool
    recurrences: int
    trend: Trend
    corrections_before: int
    corrections_after: int
    ratio: float | None
    interval_low: float | None
    interval_high: float | None
    broken_by: tuple[Repeats, ...]


class Week(Value):
    week: date = Field(description="Its Monday, in UTC.")
    team: str | None
    corrections: int


def most_often_wrong(rules: Iterable[RuleFigures]) -> list[RuleFigures]:
    wrong = (one for one in rules if one.false_findings)
    return sorted(wrong, key=lambda r: (-r.false_findings, r.true_findings, r.rule_id))


def never_evaluated(rules: Iterable[RuleFigures]) -> list[RuleFigures]:
    """Guidance comes last, since it has no check to evaluate."""
    unused = (one for one in rules if not one.ever_evaluated)
    return sorted(unused, key=lambda one: (one.kind == "guidance", one.rule_id))


def stopped_their_mistake(rules: Iterable[RuleFigures]) -> list[RuleFigures]:
    """The surest first."""
    fell = (one for one in rules if one.trend is Trend.FELL)
    return sorted(fell, key=lambda one: (one.interval_high, one.rule_id))


def repeaters(rules: Iterable[RuleFigures]) -> list[Repeater]:
    own: dict[tuple[str | None, str | None], list[Repeats]] = defaultdict(list)
    for one in (repeats for rule in rules for repeats in rule.broken_by):
        own[one.agent, one.model].append(one)
    found = [
        Repeater(
            agent=agent,
            model=model,
            recurrences=sum(one.recurrences for one in each),
            true_findings=sum(one.true_findings for one in each),
            rules=len(each),
        )
        for (agent, model), each in own.items()
    ]
    return sorted(
        found, key=lambda r: (-r.recurrences - r.true_findings, *unnamed_last(r.agent, r.model))
    )


def by_week_and_team(corrections: Iterable[tuple[datetime, str | None]]) -> list[Week]:
    """The newest week first."""
    days = ((time.astimezone(UTC).date(), team) for time, team in corrections)
    counts = Counter((day - timedelta(days=day.weekday()), team) for day, team in days)
    weeks = [Week(week=week, team=team, corrections=n) for (week, team), n in counts.items()]
    return sorted(weeks, key=lambda one: (-one.week.toordinal(), *unnamed_last(one.team)))


def unnamed_last(*names: str | None) -> list[tuple[bool, str]]:
    """A key to sort by, as Cypher sorts."""
    return [(name is None, name or "") for name in names]
