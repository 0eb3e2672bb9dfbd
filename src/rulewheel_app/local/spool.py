"""What the hook has to record, until a drain takes it.

Each firing leaves a JSON Lines file of its own, so that writers need no lock, and a drain never
reads half of one. A record is an event without its project. Its text is already redacted.
"""

import json
import os
import time

from rulewheel.batches import batches
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import Json, files_in, write_bytes

DRAIN_LOCK = "drain.lock"
CORRECTION = "rulewheel.correction.captured"
# Not an event yet: the drain works out whether it holds a correction.
EDIT = "edit"
_HOLDS_CORRECTIONS = ".corrections.jsonl"
_VERDICTS_PER_RECORD = 200
_FINDINGS_PER_RECORD = 100


class Spool:
    """Records with the same type, data and key are one event, however often they are sent."""

    def __init__(self, place: Place, now: float) -> None:
        self.place = place
        self.now = now
        self._records: list[Json] = []
        self._findings: list[Json] = []
        self.has_corrections = False
        self.by: Json = {}  # the agent and the model, which are no part of a record's id

    def add(self, type_: str, data: Json, key: str = "", **envelope: str) -> None:
        self._records.append({"type": type_, "time": self.now, "key": key, "data": data} | envelope)
        self.has_corrections |= type_ in (CORRECTION, EDIT)

    def verdicts(
        self,
        evaluation: str,
        found: dict[str, list[Json]],
        shown_to: str,
        conversation: str | None = None,
    ) -> None:
        """`found` has every rule that was run. One with no findings passed."""
        common = {"evaluation_id": evaluation, "repo": self.place.checkout.repo}
        told = common | {"shown_to": shown_to, "conversation": conversation}
        passed = [common | {"rule_id": rule} for rule, flagged in found.items() if not flagged]
        records: list[list[Json]] = [
            [told | {"rule_id": rule, "findings": findings}]
            for rule, flagged in found.items()
            for findings in batches(flagged, _FINDINGS_PER_RECORD)
        ]
        self._findings += [finding for flagged in found.values() for finding in flagged]
        for batch in (*records, *batches(passed, _VERDICTS_PER_RECORD)):
            self.add("rulewheel.verdicts.recorded", {"verdicts": batch})

    def let_through(self) -> None:
        """In the end nothing was stopped, whatever the rules that found fault might do."""
        for finding in self._findings:
            if not finding["shadow"]:
                finding["blocking"] = False

    def observed(
        self, rule_id: str, finding_id: str, basis: str, reason: str | None = None
    ) -> None:
        """All but obedience is a person's doing."""
        seen: Json = {"rule_id": rule_id, "finding_id": finding_id, "basis": basis}
        seen |= {"by_person": basis != "obeyed"} | ({"reason": reason} if reason else {})
        self.add("rulewheel.findings.observed", {"observations": [seen]}, key=str(self.now))

    def flush(self) -> None:
        if self._records:
            ending = _HOLDS_CORRECTIONS if self.has_corrections else ".jsonl"
            name = f"{time.time_ns():020}-{os.getpid()}{ending}"
            lines = "".join(json.dumps(record | {"by": self.by}) + "\n" for record in self._records)
            write_bytes(self.place.file("spool", name), lines.encode())
            self._records, self._findings = [], []


def spooled(place: Place) -> list[str]:
    """The files that wait, the oldest first."""
    return files_in(place.file("spool"))


def holds_corrections(file: str) -> bool:
    return file.endswith(_HOLDS_CORRECTIONS)
