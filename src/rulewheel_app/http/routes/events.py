"""Events in batches, for producers that cannot reach Kafka."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, HTTPException, Response
from pydantic import BaseModel, Field

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.envelope import INPUTS, Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN, ForgetText, Tombstone
from rulewheel.events.operator_acts import Housekeeping
from rulewheel.events.wire import PAYLOADS, decode
from rulewheel_app.http.callers import Caller, Producer
from rulewheel_app.http.problems import without_secrets

router = APIRouter(tags=["events"])
_MOST_EVENTS = 1000


class EventReceipt(BaseModel):
    id: str | None
    status: Literal["accepted", "rejected"]
    code: int = Field(description="The HTTP status that it would have got alone.")
    detail: str | None = None


class Results(BaseModel):
    results: list[EventReceipt] = Field(description="In the order of the events.")
    accepted: int
    rejected: int
    detail: str | None = Field(description="The cause of the first rejection.")


@router.post(
    "/events",
    status_code=202,
    responses={207: {"model": Results, "description": "Some were rejected."}},
)
def send_events(
    caller: Producer, body: Annotated[list[Any] | dict[str, Any], Body()], response: Response
) -> Results:
    """An array of CloudEvents, or one. Those accepted are durable, and are applied later."""
    batch = body if isinstance(body, list) else [body]
    if len(batch) > _MOST_EVENTS:
        raise HTTPException(413, f"a batch holds at most {_MOST_EVENTS:,} events")
    events, results = [], []
    for written in batch:
        try:
            events.append(_admitted(caller, written))
            results.append(EventReceipt(id=_id_in(written), status="accepted", code=202))
        except HTTPException as error:
            code, detail = error.status_code, without_secrets(error.detail)
            results.append(
                EventReceipt(id=_id_in(written), status="rejected", code=code, detail=detail)
            )
    caller.own.deployment.append(events)
    for project in {event.project for event in events}:
        caller.drainer.wake(project)
    rejected = [result for result in results if result.status == "rejected"]
    if rejected:
        response.status_code = 207 if events else rejected[0].code
    first = rejected[0].detail if rejected else None
    return Results(results=results, accepted=len(events), rejected=len(rejected), detail=first)


def _admitted(caller: Caller, written: object) -> Event[Payload]:
    if not isinstance(written, dict):
        raise HTTPException(422, "an event must be a JSON object")
    payload = PAYLOADS.get(str(written.get("type")))
    if payload and (
        payload.TOPIC not in INPUTS or issubclass(payload, Tombstone | ForgetText | Housekeeping)
    ):
        raise HTTPException(403, f"only Rulewheel's processors write {payload.TYPE}")
    if written.get("source") == REWRITTEN:
        raise HTTPException(403, f"only Rulewheel's processors write as {REWRITTEN}")
    project = written.get("project")
    workspace = caller.workspace(project if isinstance(project, str) else None)
    fields: dict[str, Any] = {"project": workspace.project} | written
    if payload and payload.TOPIC is Topic.APPROVALS:
        caller.require(TokenRole.MAINTAINER)
        if isinstance(fields.get("data"), dict):
            fields["data"] = fields["data"] | {"actor": workspace.actor}
    try:
        return admit(decode(json.dumps(fields)))
    except BadInputError as error:
        raise HTTPException(422, str(error)) from error


def _id_in(written: object) -> str | None:
    id_ = written.get("id") if isinstance(written, dict) else None
    return without_secrets(id_) if isinstance(id_, str) else None
