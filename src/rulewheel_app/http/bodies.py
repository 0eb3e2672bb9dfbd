"""Reading a request's body, within limits, before any route sees it."""

from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from rulewheel.events.bindings import is_binary
from rulewheel.limits import MAX_CHECKED_FILE_BYTES, MAX_DATA_DEPTH

MAX_BODY_BYTES = MAX_CHECKED_FILE_BYTES
_TOO_DEEP = f"the body is nested deeper than {MAX_DATA_DEPTH} levels"
_NOT_JSON = "the Content-Type must be application/json"


async def read_json_body(request: Request) -> bytes:
    """Empty, or valid JSON that was declared as such: a web form cannot send that."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    is_json = kind.startswith("application/") and kind.endswith(("/json", "+json"))
    # No form can send such headers. The data may be of any declared type, if it reads as JSON.
    if request.url.path.endswith("/v1/events") and is_binary(request.headers, "ce-"):
        return await read_body(request, MAX_BODY_BYTES)
    if kind and not is_json:
        raise HTTPException(415, _NOT_JSON)
    body = await read_body(request, MAX_BODY_BYTES)
    if body and not is_json:
        raise HTTPException(415, _NOT_JSON)
    if body:
        await run_in_threadpool(_validate, body)
    return body


async def read_body(request: Request, most: int) -> bytes:
    too_large = HTTPException(413, f"the body is larger than {most // 2**20} MiB")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():  # a chunked body declares no length
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)


def _validate(body: bytes) -> None:
    try:
        level = [from_json(body, allow_inf_nan=False)]
    except ValueError as error:
        cause = _TOO_DEEP if "recursion" in str(error) else f"the body is not JSON: {error}"
        raise HTTPException(400, cause) from error
    for _ in range(MAX_DATA_DEPTH):
        level = [
            item
            for value in level
            if isinstance(value, dict | list)
            for item in (value.values() if isinstance(value, dict) else value)
        ]
    if any(isinstance(value, dict | list) for value in level):
        raise HTTPException(400, _TOO_DEEP)
