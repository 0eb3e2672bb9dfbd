"""The rules that this person has paused. A pause is never committed.

It holds in one repository, or for a personal rule in all of them.
"""

import os

from rulewheel.personal_names import PERSONAL_MARK
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import Json, read_json, write_json
from rulewheel_app.local.project_homes import personal_home

_FILE = "pauses.json"


class Pauses:
    """One `for_a_turn` ends with the first turn that needs it."""

    def __init__(self, place: Place, now: float) -> None:
        self._files = place.file(_FILE), os.path.join(personal_home(place.home), _FILE)
        self._pauses = {file: _running(file, now) for file in self._files}

    def until(self, rule_id: str) -> float | None:
        pause = self._pauses[self._file(rule_id)].get(rule_id)
        return pause["until"] if pause else None

    def add(self, rule_id: str, until: float, for_a_turn: bool) -> None:
        pauses = self._pauses[file := self._file(rule_id)]
        pauses[rule_id] = {"until": until, "for_a_turn": for_a_turn}
        write_json(file, pauses)

    def end(self, rule_id: str) -> None:
        pauses = self._pauses[file := self._file(rule_id)]
        pauses.pop(rule_id, None)
        write_json(file, pauses)

    def is_for_a_turn(self, rule_id: str) -> bool:
        return bool(self._pauses[self._file(rule_id)].get(rule_id, {}).get("for_a_turn"))

    def _file(self, rule_id: str) -> str:
        return self._files[rule_id.startswith(PERSONAL_MARK)]


def _running(file: str, now: float) -> Json:
    kept = read_json(file).items()
    return {id_: p for id_, p in kept if isinstance(p, dict) and p.get("until", 0) > now}
