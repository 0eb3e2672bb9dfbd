"""What every input goes through before it is stored: redaction, trimming and the size limit."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from pydantic import ValidationError

from rulewheel.domain.corrections import DiffPair, FileChange
from rulewheel.domain.values import explain
from rulewheel.errors import BadInputError
from rulewheel.events.correction_secrets import without_own_secrets
from rulewheel.events.envelope import Event, P, Payload
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.pasted_diffs import require_diffs, unfenced
from rulewheel.events.size_limit import check_size, size_of
from rulewheel.events.verdicts import VerdictsRecorded
from rulewheel.learning.splitting.embedded_changes import code_changes
from rulewheel.learning.splitting.trim_file import trimmings
from rulewheel.limits import MAX_EVENT_BYTES
from rulewheel.syntax.embedded_code import is_notebook
from rulewheel.syntax.languages import language_of
from rulewheel.syntax.notebook_diffs import without_outputs
from rulewheel.text.redaction import redact

_Data = TypeVar("_Data", bound=Payload)
# Spelling out its defaults cannot take such a record near the limit.
_PLAINLY_SMALL = MAX_EVENT_BYTES // 32
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def admit(event: Event[P], sent_bytes: int = MAX_EVENT_BYTES) -> Event[P]:
    """Idempotent, so a processor can apply it again to what other producers send.

    One that came as a small record, and is left as it was, need not be encoded to be measured.
    """
    sent = event
    if isinstance(event.data, CorrectionCaptured) and isinstance(event.data.content, DiffPair):
        content = unfenced(event.data.content)
        require_diffs(content)
        sides = content.model_dump(include={"original_diff", "corrected_diff"})
        path = content.path or ""
        content = content.model_copy(update={n: without_outputs(sides[n], path) for n in sides})
        event = replace(event, data=event.data.model_copy(update={"content": content}))
    try:
        if (data := _without_secrets(event.data)) is not event.data:
            event = replace(event, data=data)
    except ValidationError as error:
        raise BadInputError(f"not valid once redacted: {explain(error)}") from error
    if isinstance(event.data, CorrectionCaptured):
        correction = without_own_secrets(event.data)
        event = _trimmed(replace(event, data=correction), correction)
    if event is not sent or sent_bytes > _PLAINLY_SMALL:
        check_size(size_of(event))
    return event


def _without_secrets(data: _Data) -> _Data:
    if isinstance(data, CorrectionCaptured) and isinstance(file := data.content, FileChange):
        if is_notebook(file.path):  # its outputs are data, and its escapes would hide a secret
            unchanged = FileChange(path=file.path, before="", after="")
            file = next(iter(code_changes(file)), unchanged)
        before, after = (_safe(text, language_of(file.path)) for text in (file.before, file.after))
        rest = {n: _mapped(v, _safe) for n, v in data.model_dump(exclude={"content"}).items()}
        content = FileChange(path=_safe(file.path), before=before, after=after)
        return type(data).model_validate(rest | {"content": content})
    if not isinstance(data, VerdictsRecorded):
        return type(data).model_validate(_mapped(data.model_dump(), _safe))
    # They come by the thousand, and all but these fields are ids and numbers.
    texts = [text for v in data.verdicts for text in (v.repo, v.agent, v.model, v.team)]
    texts += [text for v in data.verdicts for f in v.findings for text in (f.snippet, f.path)]
    clean = {text: _safe(text) for text in texts if text and not _is_safe(text)}
    if not clean:
        return data
    fields = _mapped(data.model_dump(), lambda text: clean.get(text, text))
    return type(data).model_validate(fields)


def _safe(text: str, language: str | None = None) -> str:
    return redact(_storable(text), language)


@lru_cache(maxsize=4096)
def _is_safe(text: str) -> bool:
    """The same paths come again and again."""
    return _safe(text) == text


def _storable(text: str) -> str:
    """Postgres refuses a NUL, and UTF-8 half a surrogate pair."""
    return _UNSTORABLE.sub(lambda found: "" if found[0] == "\0" else "\ufffd", text)


def _mapped(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {_mapped(key, _storable): _mapped(item, change) for key, item in value.items()}
    return [_mapped(item, change) for item in value] if isinstance(value, list | tuple) else value


def _trimmed(event: Event[P], correction: CorrectionCaptured) -> Event[P]:
    if not isinstance(correction.content, FileChange) or size_of(event) <= MAX_EVENT_BYTES:
        return event
    for content in trimmings(correction.content):
        event = replace(event, data=event.data.model_copy(update={"content": content}))
        if size_of(event) <= MAX_EVENT_BYTES:
            break
    return event
