"""The base of every stored value, and the field types they share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from rulewheel.errors import WrongCallError

M = TypeVar("M", bound=BaseModel)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_PLAINER = {
    "tuple_type": "must be a list, as in [a, b]",
    "model_attributes_type": "must hold fields, in the form `name: value`",
    "union_tag_not_found": "must have the field {discriminator}",
    "union_tag_invalid": "must have as its {discriminator} one of {expected_tags}",
    "missing": "is missing",
    **dict.fromkeys(("string_type", "string_unicode"), "must be text"),
    "invalid_key": "must be a name, and not a number or a list",
    "string_pattern_mismatch": "must have the form {pattern}",
    "string_too_short": "must have at least {min_length} characters",
    "too_short": "must have at least {min_length} items",
    "none_required": "must be left out",
    "int_parsing_size": "is too large",
    "finite_number": "must be a finite number",
    "string_too_long": "must have at most {max_length} characters",
    "too_long": "must have at most {max_length} items",
    "greater_than": "must be greater than {gt}",
    "greater_than_equal": "must be greater than or equal to {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be less than or equal to {le}",
    **dict.fromkeys(("list_type", "set_type", "frozen_set_type"), "must be a list, as in [a, b]"),
    **dict.fromkeys(("extra_forbidden", "unexpected_keyword_argument"), "is not a known field"),
    **dict.fromkeys(("enum", "literal_error"), "must be {expected}"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "must be a number"),
    **dict.fromkeys(
        ("dict_type", "dataclass_type", "model_type"), "must hold fields, in the form `name: value`"
    ),
}


class Value(BaseModel):
    """Immutable. Unknown fields are ignored, so that a newer producer may add some."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def _one_line(text: str) -> str:
    if not text.isprintable() and _CONTROL.search(text):  # the first test is the quick one
        raise ValueError("must be one line, without control characters")
    return text


def _in_utc(moment: datetime) -> datetime:
    # Before, since converting may overflow, and after, since that is what will be read back.
    if 1970 <= moment.year < 9000 and 1970 <= (moment := moment.astimezone(UTC)).year < 9000:
        return moment
    raise ValueError("must lie between the years 1970 and 9000")


Name = Annotated[str, Field(min_length=1, max_length=256), AfterValidator(_one_line)]
FilePath = Annotated[str, Field(min_length=1, max_length=1024), AfterValidator(_one_line)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


def explain(error: ValidationError) -> str:
    """Name each bad field and the cause, without quoting a value: it may be a secret."""
    return explain_each(error.errors(include_url=False, include_input=False))


def explain_each(problems: Sequence[Mapping[str, Any]]) -> str:
    causes = []
    for problem in problems[:5]:
        field, cause = ".".join(str(part) for part in problem["loc"]), cause_in_words(problem)
        causes.append(f"{field}: {cause}" if field else cause)
    return "; ".join(causes)


def cause_in_words(problem: Mapping[str, Any]) -> str:
    limits = problem.get("ctx", {})
    if limits.get("pattern") == r"\S" or limits.get("min_length") == 1:
        return "must not be empty"
    if plain := _PLAINER.get(problem["type"]):
        return plain.format_map(limits)
    return str(problem["msg"]).removeprefix("Value error, ")


@contextmanager
def invalid_as(kind: type[Exception], prefix: str = "") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise kind(prefix + explain(error)) from error


def valid(model: type[M], /, **fields: object) -> M:
    """From what a caller gave. A bad value is a wrong call."""
    with invalid_as(WrongCallError):
        return model(**fields)
