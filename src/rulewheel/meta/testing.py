"""Pytest fixtures for authors of meta rules: `pytest_plugins = ["rulewheel.meta.testing"]`."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import pytest

from rulewheel.meta.context import (
    MetaLoopContext,
    Observed,
    RuleStanding,
    Seen,
    Spend,
    TaskOutcome,
    ToolFailure,
)
from rulewheel.meta.instantiate import build
from rulewheel.meta.run_rule import evaluate
from rulewheel.meta.verdicts import RuleVerdict


class History:
    """What a project has seen. Other keywords become the item's fields, such as `agent`."""

    now = datetime(2030, 1, 1, tzinfo=UTC)

    def __init__(self) -> None:
        self._seen: list[Observed] = []
        self._standings: list[RuleStanding] = []

    def task(
        self,
        outcome: Literal["succeeded", "failed"],
        *,
        times: int = 1,
        minutes_ago: float = 0,
        **fields: Any,
    ) -> None:
        self._add(TaskOutcome, times, minutes_ago, outcome=outcome, **fields)

    def tool_failure(
        self, tool: str, *, times: int = 1, minutes_ago: float = 0, **fields: Any
    ) -> None:
        self._add(ToolFailure, times, minutes_ago, tool=tool, **fields)

    def spend(
        self, amount: float, *, times: int = 1, minutes_ago: float = 0, **fields: Any
    ) -> None:
        self._add(Spend, times, minutes_ago, amount=amount, **fields)

    def rule(self, statement: str, *, days_old: float = 0, **fields: Any) -> RuleStanding:
        defaults = {
            "rule_id": f"rule-{len(self._standings) + 1}",
            "statement": statement,
            "revised_at": self.now - timedelta(days_old),
        }
        self._standings.append(RuleStanding.model_validate(defaults | fields, extra="forbid"))
        return self._standings[-1]

    def activity(self, kind: type[Seen], after: datetime, until: datetime) -> Sequence[Seen]:
        seen = sorted(self._seen, key=lambda one: one.occurred_at)
        return [one for one in seen if isinstance(one, kind) and after < one.occurred_at <= until]

    def standings(self) -> Sequence[RuleStanding]:
        return self._standings

    def _add(self, kind: type[Observed], times: int, minutes_ago: float, **fields: Any) -> None:
        fields["occurred_at"] = self.now - timedelta(minutes=minutes_ago)
        self._seen += [kind.model_validate(fields, extra="forbid")] * times


@pytest.fixture
def meta_history() -> History:
    """Empty at first."""
    return History()


@pytest.fixture
def meta_context(meta_history: History) -> MetaLoopContext:
    """A context on `meta_history`, for a test that awaits `evaluate` itself."""
    return MetaLoopContext("test", meta_history.now, meta_history)


@pytest.fixture
def run_meta_rule(meta_context: MetaLoopContext) -> Callable[..., RuleVerdict]:
    """Takes a rule's class and its params, and returns the verdict as a step would record it."""

    def run(rule: object, /, **params: Any) -> RuleVerdict:
        return evaluate(build(rule, params), meta_context)

    return run
