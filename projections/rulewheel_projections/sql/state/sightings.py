"""Sets of distinct things, by rule, each as it was first seen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import Select, Table, bindparam, func, select

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import RulesDelivered
from rulewheel_projections.sql.schema import deliveries, rules
from rulewheel_projections.sql.state.rows import Rows, among
from rulewheel_projections.sql.statements import insert_rows


@dataclass(frozen=True)
class Use:
    lately: int = 0
    in_trial: int = 0
    last: datetime | None = None


class Sightings(Rows):
    """They need no rule to exist, so one that comes before its rule counts once that is known."""

    def counts(self, rule_ids: Sequence[str] | None = None) -> dict[str, int]:
        rule_id = self.table.c.rule_id
        query = self._select(rule_id, func.count()).group_by(rule_id)
        return {row[0]: row[1] for row in self._run(query.where(*among(rule_id, rule_ids)))}

    def use(
        self, rule_ids: Sequence[str] | None, lately: datetime, until: datetime
    ) -> defaultdict[str, Use]:
        rule_id, seen = self.table.c["rule_id", "first_seen"]
        counts = [func.count().filter(seen >= since) for since in (lately, rules.c.trial_since)]
        query = self._select(rule_id, *counts, func.max(seen)).group_by(rule_id)
        its_rule = rules.c.project == self._project, rules.c.id == rule_id
        rows = self._run(query.where(*its_rule, seen <= until, *among(rule_id, rule_ids)))
        return defaultdict(Use, {id_: Use(*use) for id_, *use in rows})

    def count_after(self, rule_id: str, since: datetime, until: datetime) -> tuple[int, int]:
        """How many, and on how many days."""
        asked = {"project": self._project, "rule_id": rule_id, "since": since, "until": until}
        count, days = self._connection.execute(_counting(self.table), asked).one()
        return count, days

    def _keep_first(self, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
        """A row has the columns after `project`, less trailing nulls. The earliest comes first."""
        keys = len(table.primary_key) - 1
        first: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        for row in rows:
            first.setdefault(row[:keys], row + (None,) * (len(table.c) - 1 - len(row)))
        ordered = [(self._project, *first[key]) for key in sorted(first)]
        insert_rows(
            self._connection, table, tuple(table.c.keys()), ordered, keep_least="first_seen"
        )


class Deliveries(Sightings):
    """The conversations that each rule has reached."""

    table = deliveries

    def add(self, events: Iterable[Event[RulesDelivered]]) -> None:
        rows = ((id_, e.data.conversation, e.time) for e in events for id_ in e.data.rule_ids)
        self._keep_first(deliveries, rows)

    def to(self, conversation: str) -> set[str]:
        return set(self._column("rule_id", id=conversation))


@cache
def _counting(table: Table) -> Select[int, int]:
    its = (table.c[name] == bindparam(name) for name in ("project", "rule_id"))
    seen = table.c.first_seen
    days = func.count(func.date(seen).distinct())
    return select(func.count(), days).where(
        *its, seen > bindparam("since"), seen <= bindparam("until")
    )
