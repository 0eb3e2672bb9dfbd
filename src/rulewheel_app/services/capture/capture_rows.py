"""From an importer's rows to durable events."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from pydantic import TypeAdapter

from rulewheel.domain.clusters import OWN_OCCASION
from rulewheel.domain.values import Name, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.attribution import Attribution
from rulewheel.events.correction_secrets import without_secrets_of
from rulewheel.events.dead_letter import DeadLetter, dead_letter
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.ids import content_id
from rulewheel_app.services.capture.masked_corrections import MaskedCorrections
from rulewheel_app.services.reports.watched_sources import note_import
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.rows import BadRow, Row

_BATCH_ROWS = 200
_STEM_CHARS = 240
_NAME = TypeAdapter(Name)


@dataclass
class CaptureCounts:
    added: int = 0
    known: int = 0
    set_aside: int = 0
    kept_for_a_reader: int = 0


class _Waiting(NamedTuple):
    """`first_id` is that of the row's first form, if this is a further one."""

    row: Row
    event: Event[CorrectionCaptured]
    first_id: str | None = None


class Capture:
    """Rows are durable once `flush` returns. `reject` is told of each that is set aside."""

    def __init__(
        self,
        workspace: Workspace,
        source: str,
        reject: Callable[[DeadLetter], None],
        strict_ids: bool = True,
    ) -> None:
        self.tally = CaptureCounts()
        self._workspace = workspace
        self._source = source
        self._reject = reject
        self._strict_ids = strict_ids
        self._occurrences: Counter[str] = Counter()
        self._events: list[_Waiting] = []
        self._letters: list[DeadLetter] = []

    def add(self, row: Row | BadRow) -> None:
        if isinstance(row, BadRow):
            self._set_aside(row)
        else:
            try:
                event = self._admitted(row)
            except BadInputError as error:
                self._set_aside(_bad(row, str(error)))
                first_id = row.id or content_id(row.origin)
            else:
                first_id = row.id or self._next_id(self._hash_as_stored(row, event), row)
                self._events.append(_Waiting(row, replace(event, id=first_id)))
            self.add_others(row, first_id)
        if len(self._events) + len(self._letters) >= _BATCH_ROWS:
            self.flush()

    def add_others(self, row: Row, first_id: str) -> None:
        """Each further form is a correction of its own. As evidence, the row counts once."""
        for content in row.others:
            if isinstance(content, BadRow):
                self._set_aside(content)
                continue
            stem = first_id if len(first_id) <= _STEM_CHARS else content_id(first_id)
            update = {
                "content": without_secrets_of(row.correction.content, content),
                "occasion": row.correction.occasion or OWN_OCCASION + stem,
            }
            part = replace(row, correction=row.correction.model_copy(update=update))
            try:
                event = self._admitted(part)
            except BadInputError as error:
                self._set_aside(_bad(part, f"{error} (the rest of the row was read)"))
                continue
            id_ = f"{stem}-{content.form}" if row.id else content_id(stem, event.data.content_hash)
            self._events.append(_Waiting(part, replace(event, id=id_), first_id))

    def flush(self) -> None:
        deployment, fresh = self._workspace.deployment, []
        found = deployment.arrivals(self._workspace.project, [one.event for one in self._events])
        twins = [replace(event, id=row.twin_id) for row, event, _ in self._events if row.twin_id]
        earlier = deployment.arrivals(self._workspace.project, twins) if twins else ()
        stored = {twin.event.id for twin in earlier if twin.kind in ("repeat", "forgotten")}
        with self._workspace.reading() as state:
            firsts = [one.first_id for one in self._events if one.first_id]
            forgotten = state.journal.forgotten(Topic.CORRECTIONS, firsts)
        for (row, event, first_id), arrival in zip(self._events, found, strict=True):
            if arrival.kind == "new" and first_id not in forgotten and row.twin_id not in stored:
                try:
                    deployment.screen(event)
                    fresh.append(event)
                except BadInputError as error:
                    self._set_aside(_bad(row, str(error)))
            elif arrival.kind == "clash" and self._strict_ids and row.id:
                self._set_aside(_bad(row, arrival.refusal))
            else:
                self.tally.known += 1
        deployment.append(fresh)
        deployment.dead_letters.add(self._letters)
        note_import(self._workspace, self._source)
        tentative = sum(event.data.tentative for event in fresh)
        self.tally.added += len(fresh) - tentative
        self.tally.kept_for_a_reader += tentative
        self._events, self._letters = [], []

    def event_for(self, row: Row) -> Event[CorrectionCaptured]:
        """Of its first form."""
        event = self._admitted(row)
        return event if row.id else replace(event, id=self._next_id(event.data.content_hash, row))

    def _admitted(self, row: Row) -> Event[CorrectionCaptured]:
        workspace = self._workspace
        data = CorrectionCaptured(**dict(Attribution(team=workspace.team).on(row.correction)))
        time = row.occurred_at or workspace.deployment.clock()
        with invalid_as(BadInputError, "id: "):
            id_ = _NAME.validate_python(row.id or "-" * 16)
        return admit(Event(id_, workspace.project, time, data, self._source))

    def _hash_as_stored(self, row: Row, event: Event[CorrectionCaptured]) -> str:
        """The row may have been stored when less was redacted, or more."""
        own, plain = event.data.content_hash, row.correction.content_hash
        hashes = [plain, *self._masked.hashes_of(row.correction), own]
        ids = {self._id_of(hash_, row): hash_ for hash_ in hashes}
        if len(ids) == 1:
            return own
        with self._workspace.reading() as state:
            known = state.journal.known(Topic.CORRECTIONS, list(ids))
        return next((hash_ for id_, hash_ in ids.items() if id_ in known), own)

    @cached_property
    def _masked(self) -> MaskedCorrections:
        with self._workspace.reading() as state:
            return MaskedCorrections(state)

    def _next_id(self, content_hash: str, row: Row) -> str:
        id_ = self._id_of(content_hash, row)
        self._occurrences[_key(content_hash, row)] += 1
        return id_

    def _id_of(self, content_hash: str, row: Row) -> str:
        key = _key(content_hash, row)
        return content_id(key, self._occurrences[key] + 1)

    def _set_aside(self, row: BadRow) -> None:
        now = self._workspace.deployment.clock()
        letter = dead_letter(self._workspace.project, row.origin, row.reason, row.text, now)
        self._letters.append(letter)
        self.tally.set_aside += 1
        self._reject(letter)


def _key(content_hash: str, row: Row) -> str:
    """Never from the time of arrival, or the same file would count again."""
    return content_id(
        content_hash, row.correction.repo, row.correction.author, str(row.occurred_at)
    )


def _bad(row: Row, reason: str) -> BadRow:
    parts = (
        str(value)[:4096] for name, value in row.correction.content if name != "form" and value
    )
    return BadRow(row.origin, reason, "\n".join(parts))
