"""Rules that need no code: a metric, a comparator and a threshold."""

import operator
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from rulewheel.errors import WrongCallError
from rulewheel.meta import measures
from rulewheel.meta.context import MetaLoopContext
from rulewheel.meta.nearest_name import no_such
from rulewheel.meta.settings import Comparator
from rulewheel.meta.verdicts import NO_OBSERVATIONS, RuleVerdict

T = TypeVar("T")
Metric = Callable[[MetaLoopContext, float], Awaitable[float | None]]


def _over(
    recent: Callable[[MetaLoopContext, float], Awaitable[list[T]]],
    measure: Callable[[list[T]], float | None],
) -> Metric:
    """None for a window without observations."""

    async def metric(context: MetaLoopContext, minutes: float) -> float | None:
        seen = await recent(context, minutes)
        return measure(seen) if seen else None

    return metric


async def _recurrences(context: MetaLoopContext, minutes: float) -> float | None:
    standings, after = await context.rule_standings(), context.now - timedelta(minutes=minutes)
    counts = [measures.recurrences(one, after, context.now) for one in standings]
    return sum(counts) if counts else None


async def _false_positive_rate(context: MetaLoopContext, _: float) -> float | None:
    standings = await context.rule_standings()
    judgements = sum(one.judgements for one in standings)
    return sum(one.false_findings for one in standings) / judgements if judgements else None


_TASKS = MetaLoopContext.recent_task_outcomes
_FAILURES = MetaLoopContext.recent_tool_failures
_SPEND = MetaLoopContext.recent_spend
METRICS: dict[str, Metric] = {
    "task_count": _over(_TASKS, len),
    "failed_tasks": _over(_TASKS, measures.failed_tasks),
    "fail_rate": _over(_TASKS, measures.fail_rate),
    "tool_failures": _over(_FAILURES, len),
    "tool_repeats": _over(_FAILURES, lambda seen: max(measures.repeats(seen).values())),
    "spend": _over(_SPEND, measures.spent),
    "budget_drift": _over(_SPEND, lambda seen: measures.drift(*measures.against_budgets(seen))),
    "recurrences": _recurrences,
    "false_positive_rate": _false_positive_rate,
}
# Without observations these are zero, which can fail a rule (`task_count lt 1`) but not pass it.
_TOTALS = ("task_count", "spend")


@dataclass(frozen=True)
class DeclarativeRule:
    """Fails when the comparison holds."""

    name: str
    metric: str
    comparator: Comparator
    threshold: float
    minutes: float

    def __post_init__(self) -> None:
        if self.metric not in METRICS:
            raise WrongCallError(no_such("metric", self.metric, METRICS))

    async def evaluate(self, context: MetaLoopContext) -> RuleVerdict:
        value = await METRICS[self.metric](context, self.minutes)
        holds = getattr(operator, self.comparator)(value or 0, self.threshold)
        if value is None and not (holds and self.metric in _TOTALS):
            return RuleVerdict.skip(NO_OBSERVATIONS, rule=self.name)
        details = {
            "metric": self.metric,
            "value": value or 0,
            "comparator": self.comparator,
            "threshold": self.threshold,
        }
        return (RuleVerdict.fail if holds else RuleVerdict.pass_)(rule=self.name, details=details)
