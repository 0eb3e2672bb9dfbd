"""What an importer yields."""

from dataclasses import dataclass
from datetime import datetime

from rulewheel.domain.corrections import Content, Correction


@dataclass(frozen=True)
class Row:
    """A correction as it was read: not yet redacted or trimmed.

    `origin` says where, as `file:line` or `commit:path`. `id` and `occurred_at` are None
    when the source gives none. `others` are the further forms that the same row fills.
    `twin_id` is another id under which the same correction may be stored already.
    """

    origin: str
    correction: Correction
    id: str | None = None
    occurred_at: datetime | None = None
    others: "tuple[Content | BadRow, ...]" = ()
    twin_id: str | None = None


@dataclass(frozen=True)
class BadRow:
    """A row that cannot be used. `text` is its start, as written and not yet redacted."""

    origin: str
    reason: str
    text: str
