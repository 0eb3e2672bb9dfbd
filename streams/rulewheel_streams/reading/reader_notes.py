"""What is remembered of one reader in one project: consent, failures, and when to leave it be."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from rulewheel.domain.model_ports import RemoteReader
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_streams.context import Context

_GIVEN = "given"


class ReaderNotes:
    """They are no part of the journal, so consent does not travel with an export."""

    def __init__(self, context: Context, project: str, reader: RemoteReader) -> None:
        self._clock = context.clock
        self._notes, self._given_up, self._unanswered = (
            Bookmarks(context.store.database, project, subject, reader.recipient)
            for subject in ("reader", "given up", "unanswered")
        )

    @property
    def has_consent(self) -> bool:
        return self._notes.all().get("consent") == _GIVEN

    @property
    def knows_of_consent(self) -> bool:
        """The person has answered, or has been told how to."""
        return "consent" in self._notes.all()

    def set_consent(self, is_given: bool) -> None:
        self._notes.put({"consent": _GIVEN * is_given})

    def note_told_of_consent(self) -> None:
        if not self.knows_of_consent:
            self.set_consent(False)

    @property
    def is_resting(self) -> bool:
        start, _, end = self._notes.all().get("rest", "").partition(" ")
        now = self._clock()
        return bool(end) and datetime.fromisoformat(start) <= now < datetime.fromisoformat(end)

    def rest(self, length: timedelta) -> None:
        now = self._clock()
        self._notes.put({"rest": f"{now.isoformat()} {(now + length).isoformat()}"})

    def given_up(self) -> set[str]:
        """Corrections, since a task on words gets a new id as it grows, and tasks on edits."""
        return set(self._given_up.all())

    def give_up(self, ids: Iterable[str]) -> None:
        self._given_up.put(dict.fromkeys(ids, ""))

    def unanswered(self) -> dict[str, str]:
        """By task, when it last got no reply at all."""
        return self._unanswered.all()

    def note_unanswered(self, task_id: str) -> None:
        self._unanswered.put({task_id: self._clock().isoformat()})
