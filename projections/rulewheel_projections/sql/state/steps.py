"""How far a project has come, and when its timed jobs last ran."""

from dataclasses import dataclass
from datetime import datetime

from rulewheel_projections.sql.schema import jobs, projects
from rulewheel_projections.sql.state.rows import Rows


class Steps(Rows):
    table = projects

    def last(self) -> int:
        return int(self._run(self._select(projects.c.sequence)).scalar() or 0)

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
