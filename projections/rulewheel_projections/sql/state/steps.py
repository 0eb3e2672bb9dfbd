"""How far a project has come, and when its timed jobs last ran."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from sqlalchemy import select

from rulewheel.batches import batches
from rulewheel.events.decisions import Decided
from rulewheel.events.wire import decode
from rulewheel_projections.sql.schema import jobs, journal, projects
from rulewheel_projections.sql.state.rows import Rows

_IN_A_QUERY = 500


class Steps(Rows):
    table = projects

    def last(self) -> int:
        return int(self._value("sequence") or 0)

    def after(self, sequence: int) -> list[Decided]:
        later = journal.c.project == self._project, journal.c.sequence > sequence
        bodies = self._run(select(journal.c.body).where(*later).order_by(journal.c.sequence))
        return [cast("Decided", decode(body).data) for body in bodies.scalars()]

    def numbered(self, sequences: Collection[int]) -> dict[int, Decided]:
        query = select(journal.c.sequence, journal.c.body).where(journal.c.project == self._project)
        return {
            sequence: cast("Decided", decode(body).data)
            for some in batches(sequences, _IN_A_QUERY)
            for sequence, body in self._run(query.where(journal.c.sequence.in_(some)))
        }

    def reach(self, sequence: int) -> None:
        self._put({}, sequence=sequence)


@dataclass(frozen=True)
class JobRun:
    at: datetime
    through: int


class Jobs(Rows):
    table = jobs

    def last_run(self, job: str) -> JobRun | None:
        row = self._run(
            self._select(jobs.c.ran_at, jobs.c.sequence).where(jobs.c.job == job)
        ).first()
        return JobRun(row.ran_at, row.sequence) if row else None

    def put(self, job: str, run: JobRun) -> None:
        self._put({"job": job}, ran_at=run.at, sequence=run.through)
