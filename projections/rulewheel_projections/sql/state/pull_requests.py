"""The merges that the webhook reported, and which of them have yet to be read."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from rulewheel.events.envelope import Event
from rulewheel.events.pull_requests import PullRequestRead, PullRequestReport
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import pull_requests
from rulewheel_projections.sql.state.rows import Rows


@dataclass(frozen=True)
class Merge:
    project: str
    id: str
    repository: str
    number: int

    @property
    def name(self) -> str:
        return f"{self.repository}#{self.number}"


class PullRequests(Rows):
    table = pull_requests

    def add(self, events: Iterable[Event[PullRequestReport]]) -> None:
        """Once read, always read, whichever event comes first."""
        rows: dict[str, tuple[str, str, int, int]] = {}
        for event in events:
            pull = event.data
            if isinstance(pull, PullRequestRead):
                rows[pull.merge_id] = pull.merge_id, pull.repository, pull.number, 0
            else:
                rows.setdefault(event.id, (event.id, pull.repository, pull.number, 1))
        self._add(rows.values(), keep_least="waiting")


def waiting_merges(database: Database) -> list[Merge]:
    """Of all projects."""
    own = pull_requests.c
    query = select(*own["project", "id", "repository", "number"]).where(own.waiting == 1)
    return [Merge(*row) for row in database.read(query.order_by(own.number, own.project, own.id))]
