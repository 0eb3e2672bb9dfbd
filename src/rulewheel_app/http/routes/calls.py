"""What the command line asks of its team's server. It is no contract: the two share a release."""

from typing import Any

from fastapi import APIRouter, HTTPException, Response

from rulewheel_app.http.callers import AnyRole
from rulewheel_app.services.served import all_served
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter(include_in_schema=False)


@router.post("/calls/{name}")
def call(caller: AnyRole, name: str, given: dict[str, Any]) -> Response:
    if (service := all_served().get(name)) is None:
        raise HTTPException(404)
    caller.require(service.role)
    answer = service.answer(workspace := caller.workspace(), given)
    if service.changes_rules:
        sync_for_server(workspace)
    return Response(answer, media_type="application/json")
