"""A thesaurus: Terraphim's JSON of terms and their replacements."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rulewheel.actions.rewrite_command import Pair
from rulewheel.errors import BadInputError

COMPILED = "compiled_corrections"
_OF_THE_TERM = frozenset({"nterm", "display_value", "match_value", "url"})


@dataclass(frozen=True)
class ThesaurusEntry:
    """`old` and `new` keep their case. `written` are its fields in the file that it came from."""

    old: str
    new: str
    id: int | None = None
    written: Mapping[str, object] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return key_of(self.old)

    def in_place_of(self, other: "ThesaurusEntry") -> "ThesaurusEntry":
        """It inherits what the other said of the key, such as its priority."""
        kept = {name: value for name, value in other.written.items() if name not in _OF_THE_TERM}
        return ThesaurusEntry(self.old, self.new, self.id, {**kept, **self.written})

    def pairs(self) -> list[Pair]:
        """People write `NPM` for `npm`, but `-D` is never `-d`."""
        lowered = " ".join(w if w.startswith("-") else w.lower() for w in self.old.split(" "))
        return [(old, self.new) for old in dict.fromkeys((lowered, self.old))]


@dataclass(frozen=True)
class Thesaurus:
    """In a contradiction, the later entry wins."""

    name: str
    entries: Sequence[ThesaurusEntry]

    def pairs(self) -> list[Pair]:
        return [pair for entry in self.entries for pair in entry.pairs()]

    def as_json(self) -> str:
        """An entry with no id gets one that no other has."""
        data = {}
        free = max((entry.id or 0 for entry in self.entries), default=0)
        for entry in self.entries:
            free += entry.id is None
            cased = {"display_value": entry.new, "match_value": entry.old}
            data[entry.key] = {
                "id": free if entry.id is None else entry.id,
                "nterm": entry.new.lower(),
                **{name: text for name, text in cased.items() if text != text.lower()},
                "url": None,
                **entry.written,
            }
        return json.dumps({"name": self.name, "data": data}, indent=2, ensure_ascii=False) + "\n"


def key_of(command: str) -> str:
    return " ".join(command.lower().split())


def thesaurus_from(document: object) -> Thesaurus:
    """From parsed JSON."""
    if not isinstance(document, dict) or not isinstance(document.get("data"), dict):
        raise BadInputError('a thesaurus is an object with its entries under "data"')
    entries = [_entry(key, fields) for key, fields in document["data"].items()]
    return Thesaurus(str(document.get("name") or ""), entries)


def _entry(key: str, fields: object) -> ThesaurusEntry:
    if not isinstance(fields, dict) or not _text(fields.get("nterm")):
        raise BadInputError(f'the entry {key!r} needs an "nterm"')
    number = re.fullmatch(r"\s*(\d{1,20})(?:\.0)?\s*", str(fields.get("id")))
    if not number and fields.get("id") is not None:
        raise BadInputError(f'the "id" of the entry {key!r} must be a whole number')
    exact, shown = _text(fields.get("match_value")), _text(fields.get("display_value"))
    return ThesaurusEntry(
        old=exact if key_of(exact) == key_of(key) else key.strip(),
        new=shown or _text(fields["nterm"]),
        id=int(number[1]) if number else None,
        written={name: value for name, value in fields.items() if name != "id"},
    )


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
