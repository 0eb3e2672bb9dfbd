"""A correction: something a person changed or said."""

from enum import StrEnum
from operator import not_
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rulewheel.domain.values import FilePath, Name, Value
from rulewheel.ids import content_id
from rulewheel.limits import MAX_SPOKEN_CHARS

Spoken = Annotated[str, Field(pattern=r"\S", max_length=MAX_SPOKEN_CHARS)]


class FileChange(Value):
    """A file, or a part of one, as the agent left it and as the person wanted it."""

    form: Literal["file"] = "file"
    path: FilePath
    before: str
    after: str


class DiffPair(Value):
    """The agent's diff, and the person's: against the same base, or on top of the agent's."""

    form: Literal["diffs"] = "diffs"
    original_diff: str
    corrected_diff: str
    path: FilePath | None = Field(None, description="For diffs that do not name their file.")


class Preference(Value):
    """An explicit pair: not this, but that."""

    form: Literal["preference"] = "preference"
    original: Spoken
    corrected: Spoken
    correction_type: Name | None = None


class Remark(Value):
    """What the person said."""

    form: Literal["text"] = "text"
    text: Spoken


class Directive(Value):
    """A paragraph or a list's item in an instruction file, and the files that it speaks of."""

    form: Literal["directive"] = "directive"
    text: Spoken
    path: FilePath
    line: int = Field(ge=1, lt=2**31)
    under: str = Field("", max_length=1000, description="The headings and the lead-in above it.")
    scope: tuple[FilePath, ...] = ()


Content = Annotated[
    FileChange | DiffPair | Preference | Remark | Directive, Field(discriminator="form")
]


def _with_form(content: object) -> object:
    """The schema lets a producer leave `form` out where the other fields tell it."""
    if not isinstance(content, dict) or "form" in content:
        return content
    fitting = [
        fields["form"].default
        for form in (FileChange, DiffPair, Preference, Remark, Directive)
        for fields in [form.model_fields]
        if all(name in content for name, field in fields.items() if field.is_required())
    ]
    if len(fitting) != 1:
        raise ValueError(
            f"give its form, since the fields fit {' and '.join(fitting)}"
            if fitting
            else "give path, before and after; original_diff and corrected_diff; "
            "original and corrected; or text"
        )
    return content | {"form": fitting[0]}


class Correction(Value):
    """The content and its origin. Its id and time are those of the event that carries it."""

    content: Annotated[Content, BeforeValidator(_with_form)]
    repo: Name | None = None
    author: Name | None = None
    agent: Name | None = Field(None, exclude_if=not_, description="Who erred, such as claude.")
    model: Name | None = Field(None, exclude_if=not_, description="The one that the agent ran on.")
    team: Name | None = Field(None, exclude_if=not_, description="The one that it worked for.")
    reacted_to: Spoken | None = Field(None, description="What the agent had done.")
    occasion: Name | None = Field(
        None, description="Corrections that share it, such as one commit's files, count once."
    )
    window_days: int | None = Field(
        None, ge=1, le=36_500, description="A wider evidence window than the project's."
    )
    conversation: Name | None = Field(None, description="The one in which it was made.")
    last_command: Spoken | None = Field(None, description="The last that the agent had run.")
    score: int | None = Field(None, ge=0, le=100, description="The detector's, for a prompt.")
    signals: tuple[Name, ...] = Field((), description="Those that explain the score.")
    tentative: bool = Field(
        False,
        exclude_if=not_,
        description="It may be no correction. It only waits for a reader, for 30 days at most.",
    )
    pr_number: int | None = Field(None, ge=1, lt=2**31)
    evaluation_ids: tuple[Name, ...] = Field((), description="Those that saw the mistake.")

    @property
    def substance(self) -> tuple[object, ...]:
        """What makes two deliveries the same correction, as JSON values."""
        return self.content.model_dump(exclude_none=True), self.reacted_to

    @property
    def content_hash(self) -> str:
        return content_id(*self.substance)


class CorrectionStatus(StrEnum):
    """What has come of a correction: the furthest that any of its edits has got."""

    PENDING = "pending"
    PROPOSED = "proposed"
    APPROVED = "approved"
    DISMISSED = "dismissed"
