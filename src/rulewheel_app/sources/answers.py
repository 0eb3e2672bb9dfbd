"""The input of `rulewheel learn answer`."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from rulewheel.text.decode import text_stream
from rulewheel_app.sources.files.json_records import json_records
from rulewheel_app.sources.files.records import FileRecord, pieces


class AnswerRow(NamedTuple):
    """With a `fault`, it has no answer."""

    line: int
    id: str = ""
    answer: Any = None
    fault: str = ""


def read_answers(stream: BinaryIO) -> Iterator[AnswerRow]:
    for row in json_records(pieces(text_stream(stream))):
        if not isinstance(row, FileRecord):
            yield AnswerRow(row.line, fault=row.reason)
            continue
        try:
            fields = json.loads(row.text, strict=False)
        except ValueError as error:
            yield AnswerRow(row.line, fault=f"not valid JSON: {error}")
            continue
        if isinstance(fields.get("id"), str) and "answer" in fields:
            yield AnswerRow(row.line, fields["id"], fields["answer"])
        else:
            yield AnswerRow(row.line, fault="a row needs the task's `id`, and an `answer`")
