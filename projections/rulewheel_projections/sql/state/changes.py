"""The changes that were evaluated. Their diffs stay in the journal."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import cast

from sqlalchemy import func

from rulewheel.events.envelope import Event, Topic
from rulewheel.events.verdicts import ChangeEvaluated
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.schema import changes
from rulewheel_projections.sql.state.rows import Rows

_MOST_READ = 100
Span = tuple[datetime, datetime]


class EvaluatedChanges(Rows):
    table = changes

    def add(self, events: Iterable[Event[ChangeEvaluated]]) -> None:
        self._add(
            (e.id, e.data.evaluation_id, e.data.repo, e.data.commit, e.data.pr_number, e.time)
            for e in events
        )

    def around(
        self, repos: Collection[str], number: int, commits: Collection[str], span: Span
    ) -> list[Event[ChangeEvaluated]]:
        """Those that may be of this pull request, oldest first. Only their diffs can tell."""
        own = changes.c
        here = own.repo.is_(None) | func.lower(own.repo).in_([repo.lower() for repo in repos])
        numbered, unnumbered = own.pr_number == number, own.pr_number.is_(None)
        ids: set[str] = set()
        for clue in (
            here & numbered,
            own.commit_id.in_(commits) & (numbered | unnumbered),
            here & unnumbered & own.seen_at.between(*span),
        ):
            query = self._select(own.id).where(clue).order_by(own.seen_at.desc(), own.id)
            ids.update(self._run(query.limit(_MOST_READ)).scalars())
        journal = Journal(self._connection, self._project)
        events = [cast("Event[ChangeEvaluated]", journal.get(Topic.VERDICTS, id_)) for id_ in ids]
        return sorted(events, key=lambda event: (event.time, event.id))
