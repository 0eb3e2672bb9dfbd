"""From an importer's rows to durable events."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from rulewheel.dead_letters import DeadLetter, dead_letter
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.ids import content_id
from rulewheel.values import Name, explain
from rulewheel_app.importers.rows import BadRow, Row
from rulewheel_app.services.watched_sources import note_import
from rulewheel_app.services.workspace import Workspace

_BATCH_ROWS = 200
_NAME = TypeAdapter(Name)


@dataclass
class Tally:
    added: int = 0
    known: int = 0
    set_aside: int = 0


class Capture:
    """Rows are durable once `flush` returns. `reject` is told of each that is set aside."""

    def __init__(
        self,
        workspace: Workspace,
        source: str,
        reject: Callable[[DeadLetter], None],
        strict_ids: bool = True,
    ) -> None:
        self.tally = Tally()
        self._workspace = workspace
        self._source = source
        self._reject = reject
        self._strict_ids = strict_ids
        self._occurrences: Counter[str] = Counter()
        self._events: list[tuple[Row, Event[CorrectionCaptured]]] = []
        self._letters: list[DeadLetter] = []
        # The id that a row has if it was first read when nothing in it was taken for a secret.
        self._unredacted_ids: dict[str, str] = {}

    def add(self, row: Row | BadRow) -> None:
        if isinstance(row, BadRow):
            self._set_aside(row)
        else:
            try:
                self._events.append((row, self.event_for(row)))
            except BadInputError as error:
                self._set_aside(_bad(row, str(error)))
        if len(self._events) + len(self._letters) >= _BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        deployment, fresh = self._workspace.deployment, []
        found = deployment.arrivals(self._workspace.project, [event for _, event in self._events])
        with self._workspace.reading() as state:
            earlier = state.journal.known(Topic.CORRECTIONS, list(self._unredacted_ids.values()))
        for (row, event), arrival in zip(self._events, found, strict=True):
            if arrival.kind == "new" and self._unredacted_ids.get(event.id) not in earlier:
                fresh.append(event)
            elif arrival.kind == "clash" and self._strict_ids:
                self._set_aside(_bad(row, arrival.refusal))
            else:
                self.tally.known += 1
        deployment.append(fresh)
        deployment.dead_letters.add(self._letters)
        note_import(self._workspace, self._source)
        self.tally.added += len(fresh)
        self._events, self._letters, self._unredacted_ids = [], [], {}

    def event_for(self, row: Row) -> Event[CorrectionCaptured]:
        workspace, data = self._workspace, CorrectionCaptured(**dict(row.correction))
        time = row.occurred_at or workspace.deployment.clock()
        try:
            id_ = _NAME.validate_python(row.id or "-" * 16)
        except ValidationError as error:
            raise BadInputError(f"id: {explain(error)}") from error
        event = admit(Event(id_, workspace.project, time, data, self._source))
        if row.id:
            return event
        # Never from the time of arrival, or the same file would count again.
        id_ = self._next_id(event.data.content_hash, row)
        if data.content_hash != event.data.content_hash:
            self._unredacted_ids[id_] = self._next_id(data.content_hash, row)
        return replace(event, id=id_)

    def _next_id(self, content_hash: str, row: Row) -> str:
        origin = row.correction.repo, row.correction.author, str(row.occurred_at)
        key = content_id(content_hash, *origin)
        self._occurrences[key] += 1
        return content_id(key, self._occurrences[key])

    def _set_aside(self, row: BadRow) -> None:
        now = self._workspace.deployment.clock()
        letter = dead_letter(self._workspace.project, row.origin, row.reason, row.text, now)
        self._letters.append(letter)
        self.tally.set_aside += 1
        self._reject(letter)


def _bad(row: Row, reason: str) -> BadRow:
    parts = (
        str(value)[:4096] for name, value in row.correction.content if name != "form" and value
    )
    return BadRow(row.origin, reason, "\n".join(parts))
