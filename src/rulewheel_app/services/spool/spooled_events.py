"""The spool's lines as events."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import Field

from rulewheel.domain.judgements import Audience
from rulewheel.domain.values import Moment, Value, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.attribution import Attribution
from rulewheel.events.dead_letter import DeadLetter, dead_letter
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.verdicts import VerdictsRecorded
from rulewheel.events.wire import PAYLOADS, decode
from rulewheel.ids import content_id
from rulewheel_app.agents.shell_detection import person_behind
from rulewheel_app.hooks.conversation import Conversation
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import append_lines, read_bytes
from rulewheel_app.local.spool import CORRECTION, EDIT
from rulewheel_app.services.spool.hook_health import DAMAGED
from rulewheel_app.services.spool.noticed_edits import NoticedEdit, correction_in

_MOST_DAMAGED_BYTES = 256 * 1024


class _Record(Value):
    type: str
    time: Moment
    data: dict[str, Any]
    id: str | None = Field(None, description="Else it comes from the type, the data and the key.")
    key: str = ""
    by: dict[str, str] = Field(default_factory=dict)
    source: str = "rulewheel/hook"


@dataclass(frozen=True)
class SpoolReader:
    """It adds what the hook had no time to find out."""

    place: Place
    project: str
    author: str
    team: str | None = None

    def read(self, file: str) -> Iterator[Event[Payload] | DeadLetter]:
        for number, line in enumerate(read_bytes(file).split(b"\n"), 1):
            try:
                if line.strip() and (event := self._event(line)):
                    yield event
            except BadInputError as error:
                origin = f"spool/{Path(file).name}:{number}"
                yield self.letter(origin, str(error), line.decode(errors="replace"))

    def letter(self, origin: str, reason: str, text: str) -> DeadLetter:
        return dead_letter(self.project, origin, reason, text, datetime.now(UTC))

    def _event(self, line: bytes) -> Event[Payload] | None:
        with invalid_as(BadInputError, "not a record of the hook's: "):
            record = _Record.model_validate_json(line)
            if record.type == EDIT and (record := self._corrected(record)).type == EDIT:
                return None
        payload = PAYLOADS.get(record.type)
        if payload and payload.TOPIC not in (Topic.CORRECTIONS, Topic.VERDICTS):
            raise BadInputError(f"a hook does not send {record.type}")
        author = {"author": person_behind(self.author)} if record.type == CORRECTION else {}
        envelope = {
            "specversion": "1.0",
            "id": record.id or content_id(record.type, record.data, record.key),
            "source": record.source,
            "type": record.type,
            "time": record.time.isoformat(),
            "project": self.project,
            "data": record.data | author,
        }
        event = decode(json.dumps(envelope))
        return admit(replace(event, data=self._attributed(event.data, record.by)))

    def _attributed(self, data: Payload, named: dict[str, str]) -> Payload:
        by, team = (
            Attribution(named.get("agent"), named.get("model"), self.team),
            Attribution(team=self.team),
        )
        if isinstance(data, VerdictsRecorded):
            # The hook also notices what a person wrote, and that is not the agent's mistake.
            verdicts = tuple(
                (team if one.findings and one.shown_to is not Audience.AGENT else by).on(one)
                for one in data.verdicts
            )
            return data.model_copy(update={"verdicts": verdicts})
        return by.on(data) if isinstance(data, CorrectionCaptured) else data

    def _corrected(self, record: _Record) -> _Record:
        """As it was, if the edit holds no correction."""
        edit = NoticedEdit.model_validate(record.data)
        if (change := correction_in(edit)) is None:
            return record
        data = {
            "content": change.model_dump(),
            "repo": self.place.checkout.repo,
            "conversation": edit.conversation,
        }
        # Another agent's hook may have noticed it.
        writer = Conversation.load(self.place, edit.conversation)
        by = {"agent": writer.agent, "model": writer.model}
        return record.model_copy(
            update={"type": CORRECTION, "data": data, "source": "rulewheel/edit", "by": by}
        )


def note_damage(place: Place, letter: DeadLetter) -> None:
    entry = letter.model_dump(include={"origin", "reason", "excerpt"})
    append_lines(place.file(DAMAGED), [{"time": time.time()} | entry], _MOST_DAMAGED_BYTES)
