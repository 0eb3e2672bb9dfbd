"""From a record's fields to a correction, the same way for every format."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache

from pydantic import ValidationError

from rulewheel.domain.corrections import (
    Content,
    Correction,
    DiffPair,
    FileChange,
    Preference,
    Remark,
)
from rulewheel.domain.values import Moment, Name, Value, explain, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.events.attribution import Attribution
from rulewheel.text.decode import without_surrogates
from rulewheel.text.unified_diff import COLOUR_CODE
from rulewheel_app.sources.files.dates import DateOrder, parse_date
from rulewheel_app.sources.files.records import EXCERPT_CHARS, FileRecord, Number
from rulewheel_app.sources.rows import BadRow, Row

FORMS = "path, before and after; original_diff and corrected_diff; original and corrected; or text"

_Form = tuple[str, ...]
_Fields = Mapping[str, object]
# Richest first: of the forms that a row fills, the first has its id.
_FORMS: Mapping[_Form, type[Content]] = {
    ("before", "after"): FileChange,
    ("original_diff", "corrected_diff"): DiffPair,
    ("original", "corrected"): Preference,
    ("text",): Remark,
}
_CONTENT = [name for form in _FORMS for name in form]
_LABELS: tuple[str, ...] = (
    "id",
    "repo",
    "repository",
    "author",
    "correction_type",
    "occurred_at",
    "path",
)
_LABELS += Attribution._fields
_NAMES = {name.replace("_", ""): name for name in (*_CONTENT, *_LABELS, "reacted_to", "file_paths")}


class _Identity(Value):
    id: Name | None
    occurred_at: Moment | None


@lru_cache(maxsize=1024)
def field_name(key: str) -> str | None:
    """The field that a key or a column stands for: `Occurred At` and `occurredAt` are one."""
    return _NAMES.get(re.sub(r"[\s_\-\ufeff\u200b]", "", key).lower())


def names_a_form(columns: Iterable[str]) -> bool:
    names = {field_name(column) for column in columns}
    return any(names.issuperset(form) for form in _FORMS)


def storable(text: str) -> str:
    """Without what UTF-8 or Postgres would refuse, and with one kind of line end."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return without_surrogates(text).replace("\0", "")


def to_row(record: FileRecord, origin: str, date_order: DateOrder | None) -> Row:
    """Raises BadInputError with the reason when the fields make no correction."""
    fields = _known_fields(record)
    given = {name: value for name, value in fields.items() if _is_filled(value)}
    first, *more = _filled_forms(fields, given)
    with invalid_as(BadInputError):
        correction = Correction.model_validate(
            {
                "content": _content(first, fields, given),
                "repo": given.get("repo", given.get("repository")),
                "author": given.get("author"),
                "reacted_to": given.get("reacted_to"),
                **Attribution._make(map(given.get, Attribution._fields)).given(),
            }
        )
        identity = _Identity.model_validate(
            {"id": given.get("id"), "occurred_at": _moment(given.get("occurred_at"), date_order)}
        )
    others = tuple(_other_content(form, fields, given, origin) for form in more)
    return Row(origin, correction, identity.id, identity.occurred_at, others)


def _known_fields(record: FileRecord) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, written in record.fields:
        if len(key) > 64 or not (name := field_name(key)):
            continue
        value = _tidy(name, written)
        if not _is_filled(fields.get(name)):
            fields[name] = value
        elif _is_filled(value) and value != fields[name]:
            raise BadInputError(f"{name}: given twice, with different values")
    return fields


def _tidy(name: str, value: object) -> object:
    if isinstance(value, Number):
        # pandas writes the id 7 as 7.0 when its column has a gap.
        return value.removesuffix(".0") if name in _LABELS else float(value)
    if not isinstance(value, str):
        return "" if value is None else value
    text = storable(value)
    if name == "path":
        text = text.replace("\\", "/")
    if name in ("repo", "repository", "author", "correction_type", *Attribution._fields):
        return " ".join(COLOUR_CODE.sub("", text).split())
    # Space around a word or a sentence is padding, but in code it is indentation.
    is_phrase = name in ("text", "original", "corrected") and "\n" not in text.strip()
    return text.strip() if is_phrase or name in _LABELS else text


def _is_filled(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _filled_forms(fields: _Fields, given: _Fields) -> list[_Form]:
    """Beside another form, one whose sides are the same, such as `n/a`, says nothing."""
    forms = [form for form in _FORMS if any(name in given for name in form)]
    if not forms:
        if "path" in given and "before" in fields and "after" in fields:
            raise BadInputError("nothing changed: before and after are both blank")
        raise BadInputError(f"no correction: a row needs {FORMS}")
    telling = [one for one in forms if len(one) == 1 or given.get(one[0]) != given.get(one[1])]
    return telling or forms[:1]


def _other_content(form: _Form, fields: _Fields, given: _Fields, origin: str) -> Content | BadRow:
    try:
        return _content(form, fields, given)
    except (BadInputError, ValidationError) as error:
        reason = explain(error) if isinstance(error, ValidationError) else str(error)
        names = ("path", *form) if "before" in form else form  # it may be a file for secrets
        text = "\n".join(str(given[name])[:EXCERPT_CHARS] for name in names if name in given)
        return BadRow(origin, f"{reason} (the rest of the row was read)", text)


def _content(form: _Form, fields: _Fields, given: _Fields) -> Content:
    values = {name: fields[name] for name in form if name in fields}
    labels = {name: given[name] for name in ("path", "correction_type") if name in given}
    if "path" not in labels and (path := _only_path(given.get("file_paths"))):
        labels["path"] = path
    if blank := [name for name in form if name not in given and _FORMS[form] is Preference]:
        raise BadInputError(f"{blank[0]}: must not be empty")
    content = _FORMS[form].model_validate(values | labels)
    if len(form) == 2 and values[form[0]] == values[form[1]]:
        raise BadInputError(f"nothing changed: {form[0]} and {form[1]} are the same")
    return content


def _only_path(paths: object) -> object:
    """Of several paths none is taken: a diff of several files names them itself."""
    if isinstance(paths, str):
        listed = re.fullmatch(r"""\s*+\[(\s*+["'].*|)\]\s*+""", paths, re.DOTALL)
        cell = listed[1].replace("\\\\", "/") if listed else paths
        paths = [path for part in re.split(r"[,;\n]", cell) if (path := part.strip(" \"'"))]
    return _tidy("path", paths[0]) if isinstance(paths, list) and len(paths) == 1 else None


def _moment(value: object, date_order: DateOrder | None) -> datetime | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise BadInputError("occurred_at: must be a date, as a string or a number")
    try:
        return parse_date(value, date_order)
    except BadInputError as error:
        raise BadInputError(f"occurred_at: {error}") from error
