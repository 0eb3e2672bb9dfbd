"""Task outcomes, tool failures and spend."""

from collections.abc import Iterable
from datetime import datetime

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import Activity, SpendRecorded, TaskFinished, ToolFailed
from rulewheel_projections.sql.schema import activity
from rulewheel_projections.sql.state.rows import Rows


class Activities(Rows):
    table = activity

    def add(self, events: Iterable[Event[Activity]]) -> None:
        self._add((e.id, e.data.TYPE, e.time, e.data.model_dump_json()) for e in events)

    def between(self, type_: str, after: datetime, until: datetime) -> list[tuple[datetime, str]]:
        """The time and the JSON of each, the oldest first."""
        time = activity.c.occurred_at
        query = self._select(time, activity.c.body).order_by(time, activity.c.id)
        rows = self._run(query.where(activity.c.type == type_, time > after, time <= until))
        return [(row.occurred_at, row.body) for row in rows]

    def any_after(self, moment: datetime) -> bool:
        types = [kind.TYPE for kind in (TaskFinished, ToolFailed, SpendRecorded)]  # for the index
        recent = activity.c.type.in_(types), activity.c.occurred_at > moment
        return self._run(self._select(activity.c.id).where(*recent).limit(1)).first() is not None
