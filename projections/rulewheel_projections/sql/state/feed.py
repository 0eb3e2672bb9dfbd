"""The public changes, in order, each as the event that is published."""

from collections.abc import Sequence
from datetime import datetime
from typing import cast

from rulewheel.events.changes import CHANGES_SOURCE, PublicChange
from rulewheel.events.envelope import Event
from rulewheel.events.wire import decode, encode
from rulewheel.ids import content_id
from rulewheel_projections.sql.schema import feed
from rulewheel_projections.sql.state.rows import Rows


class Feed(Rows):
    table = feed

    def add(self, changes: Sequence[tuple[str, PublicChange]], time: datetime) -> None:
        """Those of one step, each with the id of its proposal or rule."""
        for number, (subject, change) in enumerate(changes):
            id_ = content_id(self._project, change.sequence, change.TYPE, subject)
            body = encode(Event(id_, self._project, time, change, CHANGES_SOURCE)).decode()
            self._put({"sequence": change.sequence, "number": number}, subject=subject, body=body)

    def last_of(self, subject: str) -> PublicChange | None:
        query = self._select(feed.c.body).where(feed.c.subject == subject)
        newest = query.order_by(feed.c.sequence.desc(), feed.c.number.desc()).limit(1)
        body = self._run(newest).scalar()
        return cast("PublicChange", decode(body).data) if body else None

    def between(self, first: int, last: int) -> list[str]:
        """The events of these steps, both included."""
        query = self._select(feed.c.body).where(feed.c.sequence.between(first, last))
        return list(self._run(query.order_by(feed.c.sequence, feed.c.number)).scalars())

    def end_of_page(self, after: int, size: int) -> int | None:
        """The step that holds the last of so many later changes. None if there are fewer."""
        query = self._select(feed.c.sequence).where(feed.c.sequence > after)
        end: int | None = self._run(
            query.order_by(feed.c.sequence).offset(size - 1).limit(1)
        ).scalar()
        return end
