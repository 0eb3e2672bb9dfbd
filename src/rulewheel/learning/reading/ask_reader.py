"""Putting one task to a model, and again with the reason if its answer is refused."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from rulewheel.domain.model_ports import Reader
from rulewheel.errors import BadInputError
from rulewheel.learning.reading.instructions import answer_schema, instructions
from rulewheel.learning.reading.tasks import Task

ATTEMPTS = 3
_LONGEST_REPLY = 100_000
_ANSWER_START = re.compile(r'\{\s*"lessons"')


def ask(reader: Reader, task: Task, take: Callable[[Any], None]) -> None:
    """`take` refuses with BadInputError. The last refusal is raised, as is the reader's failure."""
    told = f"{instructions()}\n# The answer's schema\n\n{_compact(answer_schema())}\n"
    message = question = _compact(task.as_sent())
    for attempt in range(1, ATTEMPTS + 1):
        reply = reader.reply(told, message)[-_LONGEST_REPLY:]
        try:
            return take(_answer_in(reply))
        except BadInputError as refusal:
            if attempt == ATTEMPTS:
                raise
            message = (
                f"{question}\n\nYou answered:\n{reply}\n\nThat was refused: {refusal}\n"
                "Give the whole answer again. Leave out a check that you cannot mend."
            )
    return None


def _answer_in(reply: str) -> Any:
    """It may stand in prose or a fence. A model that thinks aloud gives its answer last."""
    found = list(_objects(reply))
    if not found:
        raise BadInputError('it holds no whole JSON object that starts with `{"lessons":`')
    return found[-1]


def _objects(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    for start in list(_ANSWER_START.finditer(text))[-20:]:
        try:
            yield decoder.raw_decode(text, start.start())[0]
        except (ValueError, RecursionError):
            continue


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
