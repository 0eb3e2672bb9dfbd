"""An edit: one independent part of a correction, and the unit that is clustered."""

from operator import not_
from typing import Literal

from pydantic import Field

from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Name, Value

# The families of edits that are words, and not changes. An `unread` one only waits for a reader.
PROPOSED_ALONE = ("preference", "remark", "lesson")
SPOKEN = (*PROPOSED_ALONE, "unread")


class Embedding(Value):
    """A unit vector, as base64 of little-endian 16-bit floats."""

    model: str
    vector: str


class Edit(Value):
    form: Literal["code", "comment", "text", "preference", "remark", "lesson", "unread"]
    family: str = Field(description="Only edits of one family can teach the same lesson.")
    signature: str = Field(description="Equal for edits that make the same change.")
    features: dict[str, float]
    gist: str = Field(description="The text that is embedded.")
    embedding: Embedding | None = None
    wrong: str = Field(description="The lines that changed, or the words that were corrected.")
    right: str
    path: str | None = None
    old_span: tuple[int, int] = Field((0, 0), description="Character offsets in `before`.")
    new_span: tuple[int, int] = Field((0, 0), description="Character offsets in `after`.")
    standing: bool = Field(False, description="Stated as a lasting preference: once is enough.")
    imports: tuple[str, ...] = ()
    taught: RuleContent | None = Field(None, exclude_if=not_, description="A lesson's rule.")
    reader: Name | None = Field(None, exclude_if=not_, description="None for the plain reader.")
    revises: int = Field(
        0, exclude_if=not_, description="The rule's revision that it changes. 1 for a mere lesson."
    )
