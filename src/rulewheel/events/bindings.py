"""CloudEvents' Kafka and HTTP bindings: each of their modes, turned into structured JSON.

The official SDK's readers make up an `id` and a `time` where one is missing, so an event that
came twice would count twice. The tests use it as the other side.
"""

import re
from base64 import b64decode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_to_bytes

from pydantic_core import from_json, to_json

from rulewheel.errors import BadInputError

STRUCTURED = "application/cloudevents+json"
BATCH = "application/cloudevents-batch+json"
KafkaHeaders = Iterable[tuple[str, bytes | None]]


def from_kafka(headers: KafkaHeaders | None, value: bytes | None) -> list[bytes]:
    """One or more. What cannot be read comes back as it is, to be refused with the reason."""
    value = value or b""
    named = {name.lower(): (text or b"").decode(errors="replace") for name, text in headers or ()}
    if is_binary(named, "ce_"):
        return [to_json(_binary(named, "ce_", value))]
    is_batch = _media_type(named) == BATCH
    if is_batch or b'"data_base64"' in value:
        with suppress(ValueError):
            parsed = from_json(value)
            events = parsed if is_batch and parsed and isinstance(parsed, list) else [parsed]
            return [to_json(with_plain_data(event)) for event in events]
    return [value]


def from_http(headers: Mapping[str, str], body: bytes) -> list[object]:
    """`headers` have their names in lower case, and their values in Latin-1."""
    if is_binary(headers, "ce-"):
        decoded = {n: _unescaped(n, text) for n, text in headers.items() if n.startswith("ce-")}
        return [_binary({**headers, **decoded}, "ce-", body)]
    parsed = _json_or_text(body)
    return [with_plain_data(event) for event in (parsed if isinstance(parsed, list) else [parsed])]


def is_binary(headers: Mapping[str, str], prefix: str) -> bool:
    """Some SDKs repeat the attributes as headers in structured mode, so the media type decides."""
    is_structured = _media_type(headers).startswith("application/cloudevents")
    return not is_structured and f"{prefix}specversion" in headers


def with_plain_data(event: object) -> object:
    """Decoded even if it is no JSON, because redaction cannot see through Base64."""
    if not isinstance(event, dict) or not isinstance(encoded := event.get("data_base64"), str):
        return event
    plain = {name: value for name, value in event.items() if name != "data_base64"}
    if plain.get("data") is None:
        try:
            plain["data"] = _json_or_text(b64decode(encoded))
        except ValueError:
            plain["data"] = "(not Base64)"
    return plain


def _binary(headers: Mapping[str, str], prefix: str, body: bytes) -> dict[str, Any]:
    event: dict[str, Any] = {
        name.removeprefix(prefix): text for name, text in headers.items() if name.startswith(prefix)
    }
    if media_type := _media_type(headers):
        event["datacontenttype"] = media_type
    return event | {"data": _json_or_text(body)}


def _media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def _json_or_text(data: bytes) -> object:
    try:
        return from_json(data, allow_inf_nan=False)
    except ValueError:
        return data.decode(errors="replace")


def _unescaped(name: str, text: str) -> str:
    if quoted := re.fullmatch(r'"((?:[^"\\]|\\.)*)"', text):
        text = re.sub(r"\\(.)", r"\1", quoted[1])
    try:
        return unquote_to_bytes(text.encode("latin-1")).decode()
    except UnicodeError as error:
        raise BadInputError(f"the header {name} is not percent-encoded UTF-8") from error
