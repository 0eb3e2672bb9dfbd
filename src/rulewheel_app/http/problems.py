"""Every failure as JSON that names its cause."""

import re

import structlog
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from rulewheel.domain.api_tokens import SECRET_PREFIX
from rulewheel.domain.values import Value, explain_each
from rulewheel.errors import (
    BadInputError,
    ModelUnavailableError,
    NotFoundError,
    OutageError,
    RulewheelError,
    WrongCallError,
)
from rulewheel.text.redaction import redact

EXPECTED = (HTTPException, RequestValidationError, RulewheelError)
_OWN_SECRET = re.compile(rf"{SECRET_PREFIX}\w+")
_LONGEST_DETAIL = 2000
_log = structlog.get_logger()


class Problem(Value):
    detail: str


class ProblemBody(BaseModel):
    """Part of the answer to a change of the rules."""

    files_not_written: str | None = Field(
        None,
        description="The cause and the cure, if the server's repository could not follow.",
        exclude_if=lambda text: text is None,
    )


def without_secrets(text: str) -> str:
    """A cause may quote an id or a project, and a caller may have put anything there."""
    return redact(_OWN_SECRET.sub("[token]", text))[:_LONGEST_DETAIL]


def answer_to(error: Exception) -> JSONResponse:
    status, detail = problem_of(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse(
        {"detail": detail}, status, {"Retry-After": "5"} if status == 503 else headers
    )


def problem_of(error: Exception) -> tuple[int, str]:
    """Its status, and what the caller is told."""
    status, detail = _classed(error)
    return status, without_secrets(detail)


def _classed(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, explain_each(error.errors())
    if isinstance(error, OutageError | ModelUnavailableError):
        _log.warning("outage", role="http", cause=without_secrets(str(error)))
        return 503, str(error)
    if isinstance(error, NotFoundError):
        return 404, str(error)
    if isinstance(error, RulewheelError):
        return 422 if isinstance(error, BadInputError | WrongCallError) else 409, str(error)
    _log.error("failed", role="http", exc_info=error)
    return 500, "the server failed, and its log has the cause"
