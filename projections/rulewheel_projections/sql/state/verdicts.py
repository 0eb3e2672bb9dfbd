"""Verdicts, as sets of distinct evaluations and findings: no order or repeat changes a count."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Table, func, select

from rulewheel.events.envelope import Event
from rulewheel.events.inputs import VerdictsRecorded
from rulewheel_projections.sql.bulk import insert_rows
from rulewheel_projections.sql.schema import evaluations, findings
from rulewheel_projections.sql.state.rows import Rows

Sightings = dict[tuple[str, str], datetime]


class Verdicts(Rows):
    """They need no rule to exist, so one that comes before its rule counts once that is known."""

    table = evaluations

    def add(self, events: Iterable[Event[VerdictsRecorded]]) -> None:
        evaluated: Sightings = {}
        found: Sightings = {}
        for event in sorted(events, key=lambda event: event.time):
            for verdict in event.data.verdicts:
                evaluated.setdefault((verdict.rule_id, verdict.evaluation_id), event.time)
                for finding in verdict.findings:
                    found.setdefault((verdict.rule_id, finding.id), event.time)
        self._add(evaluations, evaluated)
        self._add(findings, found)

    def evaluations(self) -> dict[str, int]:
        """By rule."""
        return self._counts(evaluations)

    def findings(self) -> dict[str, int]:
        return self._counts(findings)

    def _counts(self, table: Table) -> dict[str, int]:
        query = select(table.c.rule_id, func.count()).where(table.c.project == self._project)
        return dict(self._connection.execute(query.group_by(table.c.rule_id)).all())

    def _add(self, table: Table, sightings: Sightings) -> None:
        # In key order, so that two writers never wait for each other.
        rows = [(self._project, *key, time) for key, time in sorted(sightings.items())]
        columns = ("project", "rule_id", "id", "first_seen")
        insert_rows(self._connection, table, columns, rows, keep_least="first_seen")
