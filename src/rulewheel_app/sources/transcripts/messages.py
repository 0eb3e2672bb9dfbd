"""What every kind of transcript is read into."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from rulewheel.errors import BadInputError
from rulewheel_app.sources.files.dates import parse_date

Json = dict[str, Any]


@dataclass(frozen=True)
class ChatPrompt:
    """A message in the user's name, as the agent got it. A program may have written it.

    `turn` is the id that a hook was given. `row` stays the same where a fork repeats it.
    """

    line: int
    conversation: str
    text: str
    time: datetime | None
    turn: str | None = None
    row: str | None = None


@dataclass(frozen=True)
class Said:
    text: str


@dataclass(frozen=True)
class Ran:
    command: str


@dataclass(frozen=True)
class Edited:
    path: str


Message = ChatPrompt | Said | Ran | Edited


# The formats are undocumented and keep changing, so a field of another type counts as absent.
def text_at(row: Json, *names: str) -> str:
    """The first of these fields that holds text."""
    return next((row[n] for n in names if isinstance(row.get(n), str) and row[n]), "")


def object_at(row: Json, name: str) -> Json:
    return row[name] if isinstance(row.get(name), dict) else {}


def blocks_of(content: object) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [one for one in content if isinstance(one, dict)] if isinstance(content, list) else []


def text_of(content: object) -> str:
    return "\n\n".join(filter(None, (text_at(block, "text") for block in blocks_of(content))))


def time_of(written: str) -> datetime | None:
    try:
        return parse_date(written, None)
    except BadInputError:
        return None
