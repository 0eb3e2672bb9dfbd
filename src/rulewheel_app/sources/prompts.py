"""The input of `rulewheel detect`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from pydantic import Field, ValidationError

from rulewheel.domain.values import Value, explain
from rulewheel.text.decode import text_stream, without_surrogates
from rulewheel_app.sources.files.json_records import json_records
from rulewheel_app.sources.files.records import FileRecord, pieces


class PromptRow(Value):
    text: str
    after_edit: bool | None = None
    streak: int | None = Field(None, ge=0)
    last_command: str | None = None


@dataclass(frozen=True)
class BadLine:
    number: int
    reason: str


def read_prompts(stream: BinaryIO) -> Iterator[PromptRow | BadLine]:
    """One for each row, good or bad, so that answers can be paired with their prompts."""
    for row in json_records(pieces(text_stream(stream))):
        yield _prompt(row) if isinstance(row, FileRecord) else BadLine(row.line, row.reason)


def _prompt(record: FileRecord) -> PromptRow | BadLine:
    fields = {
        name: without_surrogates(value) if isinstance(value, str) else value
        for name, value in record.fields
    }
    try:
        return PromptRow.model_validate(fields)
    except ValidationError as error:
        return BadLine(record.line, explain(error))
