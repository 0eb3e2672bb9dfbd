"""The base of every stored value, and the field types they share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from rulewheel.errors import WrongCallError

M = TypeVar("M", bound=BaseModel)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_PLAINER = {
    "tuple_type": "must be a list, as in [a, b]",
    "model_attributes_type": "must hold fields, in the form `name: value`",
    "union_tag_not_found": "must have the field {discriminator}",
}


class Value(BaseModel):
    """Immutable. Unknown fields are ignored, so that a newer producer may add some."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def _one_line(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError("must be one line, without control characters")
    return text


def _in_utc(moment: datetime) -> datetime:
    # Before, since converting may overflow, and after, since that is what will be read back.
    if not (1970 <= moment.year < 9000 and 1970 <= moment.astimezone(UTC).year < 9000):
        raise ValueError("must lie between the years 1970 and 9000")
    return moment.astimezone(UTC)


Name = Annotated[str, Field(min_length=1, max_length=256), AfterValidator(_one_line)]
FilePath = Annotated[str, Field(min_length=1, max_length=1024), AfterValidator(_one_line)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


def explain(error: ValidationError) -> str:
    """Name each bad field and the cause, without quoting a value: it may be a secret."""
    causes = []
    for problem in error.errors(include_url=False, include_input=False)[:5]:
        field = ".".join(str(part) for part in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        if plain := _PLAINER.get(problem["type"]):
            cause = plain.format_map(problem.get("ctx", {}))
        causes.append(f"{field}: {cause}" if field else cause)
    return "; ".join(causes)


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
