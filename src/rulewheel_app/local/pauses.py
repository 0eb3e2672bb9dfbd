"""The rules that this person has paused in a repository. A pause is never committed."""

from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import read_json, write_json

_FILE = "pauses.json"


class Pauses:
    """One `for_a_turn` ends with the first turn that needs it."""

    def __init__(self, place: Place, now: float) -> None:
        self._file = place.file(_FILE)
        kept = read_json(self._file).items()
        self._pauses = {
            id_: p for id_, p in kept if isinstance(p, dict) and p.get("until", 0) > now
        }

    def until(self, rule_id: str) -> float | None:
        return self._pauses[rule_id]["until"] if rule_id in self._pauses else None

    def add(self, rule_id: str, until: float, for_a_turn: bool) -> None:
        self._pauses[rule_id] = {"until": until, "for_a_turn": for_a_turn}
        write_json(self._file, self._pauses)

    def end(self, rule_id: str) -> None:
        self._pauses.pop(rule_id, None)
        write_json(self._file, self._pauses)

    def is_for_a_turn(self, rule_id: str) -> bool:
        return bool(self._pauses.get(rule_id, {}).get("for_a_turn"))
