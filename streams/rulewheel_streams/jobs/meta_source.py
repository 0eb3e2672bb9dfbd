"""What the rules of one step see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pydantic_core import from_json

from rulewheel.meta.context import RuleStanding, Seen
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.standings import standings_of


@dataclass(frozen=True)
class StoredSource:
    """Each question has its own transaction, so that a slow rule holds none open."""

    context: Context
    project: str
    now: datetime

    def activity(self, kind: type[Seen], after: datetime, until: datetime) -> Sequence[Seen]:
        with self.context.store.reading(self.project) as state:
            rows = state.activity.between(kind.TYPE, after, until)
        return [kind.model_validate(from_json(body) | {"occurred_at": time}) for time, body in rows]

    def standings(self) -> Sequence[RuleStanding]:
        return self._standings

    @cached_property
    def _standings(self) -> list[RuleStanding]:
        with self.context.store.reading(self.project) as state:
            standings = standings_of(state, self.now)
        return [
            RuleStanding(
                rule_id=one.rule.id,
                statement=one.rule.content.statement,
                maturity=one.rule.maturity,
                revised_at=one.rule.revised_at,
                true_findings=one.true_findings,
                false_findings=one.false_findings,
                noise_limit=self.context.bar.demote_rate,
                evaluations=one.evaluations,
                deliveries=one.deliveries,
                last_active=one.last_active,
                recurrences=tuple(again.occurred_at for again in one.recurrences),
            )
            for one in standings
        ]
