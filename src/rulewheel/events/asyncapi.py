"""The topics and their events as an AsyncAPI 3 document, generated from the models."""

import inspect
from importlib.metadata import version
from typing import Any

from pydantic.json_schema import models_json_schema

from rulewheel.events.bindings import STRUCTURED
from rulewheel.events.envelope import KEPT, Payload, Topic, kept_on
from rulewheel.events.operator_acts import LettersDiscarded, PurgeMark
from rulewheel.events.wire import PAYLOADS, Envelope, is_for_producers

_SCHEMAS = "#/components/schemas/"
_INTERNAL = "Rulewheel writes it for its own restore. It holds evidence, so do not follow it."
_MEANINGS = {
    Topic.CORRECTIONS: "What people changed or said. Key each record by its project.",
    Topic.VERDICTS: "What rules found, and how agents fare. Any key will do, or none.",
    Topic.APPROVALS: "People's commands. Key each record by its project.",
    Topic.CHANGES: "What became of proposals and rules, keyed by project. It holds no evidence.",
    Topic.DEAD_LETTERS: "Records that could not be used, with the reason and a redacted excerpt.",
}
_ABOUT = (
    "Each message is a CloudEvents 1.0 event, shown here in structured mode. Rulewheel also takes "
    "binary mode, `data_base64` and batches, on Kafka and at `POST /api/v1/events`."
)
_HEADERS = {"type": "object", "properties": {"content-type": {"type": "string"}}}


def asyncapi(namespace: str = "rulewheel") -> dict[str, Any]:
    """`namespace` starts every topic's name. The operations are those of Rulewheel itself."""
    payloads = [payload for _, payload in sorted(PAYLOADS.items())]
    models = [(model, "validation") for model in (Envelope, *payloads)]
    refs, schemas = models_json_schema(models, ref_template=_SCHEMAS + "{model}")  # type: ignore[arg-type]
    channels, operations = {}, {}
    for topic in Topic:
        name = topic.removeprefix("rulewheel.")
        own = [payload for payload in payloads if topic in _topics_of(payload)]
        taken = [one for one in own if one.TOPIC is topic and is_for_producers(one)]
        channels[name] = {
            "address": f"{namespace}.{name}",
            "description": _MEANINGS.get(topic, _INTERNAL),
            "messages": {p.TYPE: {"$ref": f"#/components/messages/{p.TYPE}"} for p in own},
        }
        action = "receive" if taken else "send"
        operations[f"{action}-{name}"] = {
            "action": action,
            "channel": {"$ref": f"#/channels/{name}"},
            "messages": [{"$ref": f"#/channels/{name}/messages/{p.TYPE}"} for p in taken or own],
        }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Rulewheel", "version": version("rulewheel"), "description": _ABOUT},
        "defaultContentType": STRUCTURED,
        "channels": channels,
        "operations": operations,
        "components": {
            "messages": {p.TYPE: _message(p, refs[p, "validation"]) for p in payloads},
            "schemas": _in_dialect(schemas["$defs"]),
        },
    }


def _topics_of(payload: type[Payload]) -> set[Topic]:
    """Its own, and any that holds a copy for a restore."""
    if payload is PurgeMark:
        return set(KEPT)
    if payload is LettersDiscarded:
        return {payload.TOPIC, Topic.DEAD_LETTERS}
    return (
        {payload.TOPIC}
        if payload.TOPIC is Topic.CHANGES
        else {payload.TOPIC, kept_on(payload.TOPIC)}
    )


def _message(payload: type[Payload], data: dict[str, Any]) -> dict[str, Any]:
    own = {"type": "object", "properties": {"type": {"const": payload.TYPE}, "data": data}}
    summary = {"summary": inspect.cleandoc(payload.__doc__)} if payload.__doc__ else {}
    envelope = {"$ref": _SCHEMAS + Envelope.__name__}
    return {
        "name": payload.TYPE,
        "headers": _HEADERS,
        "payload": {"allOf": [envelope, own]},
    } | summary


def _in_dialect(schema: Any) -> Any:
    """AsyncAPI's `discriminator` is a property's name, and not OpenAPI's object."""
    if isinstance(schema, list):
        return [_in_dialect(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {key: _in_dialect(value) for key, value in schema.items() if key != "discriminator"}
