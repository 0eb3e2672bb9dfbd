"""Events by CloudEvents' HTTP binding, for producers that cannot reach Kafka, and receipts."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.values import Name
from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.events.admission import admit
from rulewheel.events.asyncapi import asyncapi
from rulewheel.events.bindings import BATCH, STRUCTURED, from_http
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN
from rulewheel.events.identity import Identity
from rulewheel.events.wire import PAYLOADS, decode, is_for_producers
from rulewheel_app.http.callers import AnyRole, Caller, Producer
from rulewheel_app.http.problems import without_secrets
from rulewheel_app.services.reports.receipts import Inquiry, Receipt, receipt_for, refusal_of

router = APIRouter(tags=["events"])
description = APIRouter(tags=["events"])
_MOST_EVENTS = 1000
_BODIES = {
    STRUCTURED: {"schema": {"type": "object"}},
    BATCH: {"schema": {"type": "array", "items": {"type": "object"}, "maxItems": _MOST_EVENTS}},
    "application/json": {"schema": {"description": "Either, or with `ce-` headers the data."}},
}


class Acceptance(BaseModel):
    id: str | None
    status: Literal["accepted", "rejected"]
    code: int = Field(description="The HTTP status that it would have got alone.")
    detail: str | None = None


class Results(BaseModel):
    results: list[Acceptance] = Field(description="In the order of the events.")
    accepted: int
    rejected: int
    detail: str | None = Field(description="The cause of the first rejection.")


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post(
    "/events",
    status_code=202,
    responses={207: {"model": Results, "description": "Some were rejected."}},
    openapi_extra={"requestBody": {"required": True, "content": _BODIES}},
)
def send_events(
    caller: Producer, body: Annotated[bytes, Depends(_body)], request: Request, response: Response
) -> Results:
    """CloudEvents in structured, binary or batch mode. Those accepted are durable."""
    batch = from_http(request.headers, body)
    if len(batch) > _MOST_EVENTS:
        raise HTTPException(413, f"a batch holds at most {_MOST_EVENTS:,} events")
    events, results, letters = [], [], []
    for written in batch:
        try:
            events.append(_admitted(caller, written))
            results.append(Acceptance(id=_id_in(written), status="accepted", code=202))
        except HTTPException as error:
            code, detail = error.status_code, without_secrets(error.detail)
            results.append(
                Acceptance(id=_id_in(written), status="rejected", code=code, detail=detail)
            )
            letters += _letter(caller, written, detail) if code == 422 else []
    caller.own.deployment.append(events)
    caller.own.deployment.dead_letters.add(letters)
    for project in {event.project for event in events}:
        caller.drainer.wake(project)
    rejected = [result for result in results if result.status == "rejected"]
    if rejected:
        response.status_code = 207 if events else rejected[0].code
    first = rejected[0].detail if rejected else None
    return Results(results=results, accepted=len(events), rejected=len(rejected), detail=first)


@router.get("/events/{event_id:path}")
def get_receipt(
    caller: AnyRole,
    event_id: Name,
    source: Annotated[Name, Query(description="The one that it was sent with.")],
    topic: Annotated[Topic | None, Query(description="If it used the id on several.")] = None,
) -> Receipt:
    """What became of an event, by Kafka or HTTP. Without `project_id`, in any of the token's."""
    named = caller.workspace().project if caller.asked else None
    inquiry = Inquiry(
        Identity(source, event_id),
        may_see=lambda project: named in (None, project) and caller.may_see(project),
        topic=topic,
        reads_evidence=not (caller.token and caller.token.role is TokenRole.PRODUCER),
    )
    return receipt_for(caller.own.deployment, inquiry)


@description.get("/asyncapi.json")
def describe_topics(request: Request) -> dict[str, Any]:
    """The topics and their events, as AsyncAPI 3."""
    return asyncapi(request.app.state.workspace.deployment.settings.namespace)


def _admitted(caller: Caller, written: object) -> Event[Payload]:
    if not isinstance(written, dict):
        raise HTTPException(422, "an event must be a JSON object")
    payload = PAYLOADS.get(str(written.get("type")))
    if payload and not is_for_producers(payload):
        raise HTTPException(403, f"only Rulewheel's processors write {payload.TYPE}")
    if written.get("source") == REWRITTEN:
        raise HTTPException(403, f"only Rulewheel's processors write as {REWRITTEN}")
    try:
        workspace = caller.workspace(_project_in(written))
        fields: dict[str, Any] = {"project": workspace.project} | written
        if payload and payload.TOPIC is Topic.APPROVALS:
            caller.require(TokenRole.MAINTAINER)
            if isinstance(fields.get("data"), dict):
                fields["data"] = fields["data"] | {"actor": workspace.actor}
        event = decode(json.dumps(fields))
        workspace.deployment.screen(event)
        return admit(event)
    except (BadInputError, WrongCallError) as error:
        raise HTTPException(422, str(error)) from error


def _letter(caller: Caller, written: object, reason: str) -> list[DeadLetter]:
    """So that it has a receipt: a broker that passes events on drops the answer."""
    if not isinstance(written, dict):
        return []
    project = _project_in(written) or caller.named_project() or caller.own.project
    envelope = {name: written.get(name) for name in ("source", "id", "type")} | {"project": project}
    letter = refusal_of(caller.own.deployment, without_secrets(json.dumps(envelope)), reason)
    return [letter] if letter and letter.project and caller.may_see(letter.project) else []


def _project_in(written: dict[str, Any]) -> str | None:
    project = written.get("project")
    return project if isinstance(project, str) else None


def _id_in(written: object) -> str | None:
    id_ = written.get("id") if isinstance(written, dict) else None
    return without_secrets(id_) if isinstance(id_, str) else None
