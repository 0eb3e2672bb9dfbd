"""Events as bytes: structured CloudEvents 1.0 JSON."""

import json
from typing import Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from rulewheel.domain.values import Moment, Name, Value, explain
from rulewheel.errors import BadInputError
from rulewheel.events import (
    answers,
    changes,
    dead_letter,
    decisions,
    forget,
    inputs,
    operator_acts,
    pull_requests,
    verdicts,
)
from rulewheel.events.envelope import INPUTS, Event, Payload
from rulewheel.events.identity import Identity

_NAME = TypeAdapter(Name, config=ConfigDict(defer_build=True))
# Every payload in these modules that has a type of its own.
PAYLOADS: dict[str, type[Payload]] = {
    kind.TYPE: kind
    for module in (
        inputs,
        answers,
        verdicts,
        pull_requests,
        forget,
        operator_acts,
        decisions,
        changes,
        dead_letter,
    )
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Payload) and "TYPE" in vars(kind)
}


class Envelope(Value):
    specversion: Literal["1.0"]
    id: Name
    source: Name
    type: str
    time: Moment
    project: Name
    dataversion: int = Field(1, ge=1)
    sentby: Name | None = Field(None, description="Only Rulewheel writes it, when it forgets.")
    simulated: bool = Field(False, description="Its time may lie ahead, as with `--at`.")
    data: dict[str, Any]


def encode(event: Event[Payload]) -> bytes:
    return to_json(
        {
            "specversion": "1.0",
            "id": event.id,
            "source": event.source,
            "type": event.data.TYPE,
            "time": event.time,
            "project": event.project,
            "dataversion": event.data.VERSION,
            "data": event.data,
        }
        | ({"sentby": event.sent_by} if event.sent_by else {})
        | ({"simulated": True} if event.simulated else {})
    )


def decode(record: bytes | str) -> Event[Payload]:
    """Raises BadInputError."""
    try:
        envelope = Envelope.model_validate(_parsed(record))
        payload = PAYLOADS.get(envelope.type)
        if payload is None:
            raise BadInputError(f"unknown event type {json.dumps(envelope.type[:80])}")
        if envelope.dataversion > payload.VERSION:
            raise BadInputError(
                f"version {envelope.dataversion} of {payload.TYPE} needs a newer Rulewheel"
            )
        data = envelope.data
        for version in range(envelope.dataversion, payload.VERSION):
            data = payload.upcast(data, version)
        content = payload.model_validate(data)
    except ValidationError as error:
        raise BadInputError(f"not a valid event: {explain(error)}") from error
    sent_by = envelope.sentby if envelope.source == forget.REWRITTEN else None
    return Event(
        envelope.id,
        envelope.project,
        envelope.time,
        content,
        envelope.source,
        sent_by,
        envelope.simulated,
    )


def is_for_producers(payload: type[Payload]) -> bool:
    own = inputs.TakeInRules, forget.Tombstone, forget.ForgetText, operator_acts.Housekeeping
    return payload.TOPIC in INPUTS and not issubclass(payload, own)


def addressing_of(record: bytes | str) -> tuple[str | None, Identity | None]:
    """The project and the identity of a record that may be no valid event, and be cut short."""
    text = record if isinstance(record, str) else record.decode(errors="replace")
    try:
        fields = from_json(text.removeprefix("\ufeff"), allow_partial=True)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        return None, None
    source, id_ = fields.get("source"), fields.get("id")
    is_named = isinstance(source, str) and isinstance(id_, str | int)
    sent = Identity(str(source), str(id_)) if is_named else None
    try:
        return _NAME.validate_python(fields.get("project")), sent
    except ValueError:
        return None, sent


def _parsed(record: bytes | str) -> object:
    try:
        # NaN would be stored as null, which could never be read back.
        fields = from_json(record, allow_inf_nan=False)
    except ValueError as error:
        raise BadInputError(f"not a valid event: invalid JSON: {error}") from error
    if isinstance(fields, dict) and isinstance(fields.get("data"), str):
        raise BadInputError(
            "not a valid event: data must be a JSON object, with datacontenttype application/json"
        )
    return fields


def json_schema(payload: type[Payload]) -> dict[str, Any]:
    """The schema of a whole event of this type."""
    schema, data = Envelope.model_json_schema(), payload.model_json_schema()
    definitions = {"$defs": data.pop("$defs")} if "$defs" in data else {}
    schema["properties"] |= {"type": {"const": payload.TYPE}, "data": data}
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return draft | schema | {"title": payload.TYPE} | definitions
