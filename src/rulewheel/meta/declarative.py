"""Rules that need no code: a metric, a comparator and a threshold."""

import operator
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta

from rulewheel.errors import WrongCallError
from rulewheel.meta import measures
from rulewheel.meta.context import MetaLoopContext
from rulewheel.meta.nearest_name import no_such
from rulewheel.meta.settings import Comparator
from rulewheel.meta.verdicts import NO_OBSERVATIONS, RuleVerdict


async def _task_count(context: MetaLoopContext, minutes: float) -> float | None:
    return len(await context.recent_task_outcomes(minutes)) or None


async def _failed_tasks(context: MetaLoopContext, minutes: float) -> float | None:
    outcomes = await context.recent_task_outcomes(minutes)
    return measures.failed_tasks(outcomes) if outcomes else None


async def _fail_rate(context: MetaLoopContext, minutes: float) -> float | None:
    return measures.fail_rate(await context.recent_task_outcomes(minutes))


async def _tool_failures(context: MetaLoopContext, minutes: float) -> float | None:
    return len(await context.recent_tool_failures(minutes)) or None


async def _tool_repeats(context: MetaLoopContext, minutes: float) -> float | None:
    return max(measures.repeats(await context.recent_tool_failures(minutes)).values(), default=None)


async def _spend(context: MetaLoopContext, minutes: float) -> float | None:
    spend = await context.recent_spend(minutes)
    return measures.spent(spend) if spend else None


async def _budget_drift(context: MetaLoopContext, minutes: float) -> float | None:
    return measures.drift(*measures.against_budgets(await context.recent_spend(minutes)))


async def _recurrences(context: MetaLoopContext, minutes: float) -> float | None:
    standings, after = await context.rule_standings(), context.now - timedelta(minutes=minutes)
    counts = [measures.recurrences(one, after, context.now) for one in standings]
    return sum(counts) if counts else None


async def _false_positive_rate(context: MetaLoopContext, _: float) -> float | None:
    standings = await context.rule_standings()
    judgements = sum(one.judgements for one in standings)
    return sum(one.false_findings for one in standings) / judgements if judgements else None


METRICS: dict[str, Callable[[MetaLoopContext, float], Awaitable[float | None]]] = {
    "task_count": _task_count,
    "failed_tasks": _failed_tasks,
    "fail_rate": _fail_rate,
    "tool_failures": _tool_failures,
    "tool_repeats": _tool_repeats,
    "spend": _spend,
    "budget_drift": _budget_drift,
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
