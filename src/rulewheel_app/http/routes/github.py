"""GitHub's webhook. Its signature stands in for a token."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header, HTTPException, Query, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from rulewheel.domain.values import Name
from rulewheel.events.admission import admit
from rulewheel_app.http.bodies import read_body
from rulewheel_app.http.middleware import WEBHOOK
from rulewheel_app.http.problems import Problem
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.github.webhook import is_signed, merge_in

router = APIRouter(tags=["github"], responses={"4XX": {"model": Problem}, 503: {"model": Problem}})
# GitHub sends nothing larger.
_LARGEST_DELIVERY = 25 * 1024 * 1024


class WebhookReceipt(BaseModel):
    status: Literal["accepted", "ignored"]


@router.post(WEBHOOK, status_code=202)
async def receive_delivery(
    request: Request,
    x_hub_signature_256: Annotated[str, Header()] = "",
    x_github_event: Annotated[str, Header()] = "",
    project_id: Annotated[Name | None, Query()] = None,
) -> WebhookReceipt:
    """A merge is durable once it is accepted, and is read from GitHub afterwards."""
    own: Workspace = request.app.state.workspace
    secret, project = own.deployment.settings.github_webhook_secret, project_id or own.project
    if not secret:
        raise HTTPException(403, "the webhook is off: set github_webhook_secret")
    if not x_hub_signature_256:
        raise HTTPException(401, "there is no X-Hub-Signature-256: give the webhook its secret")
    body = await read_body(request, _LARGEST_DELIVERY)

    def receive() -> WebhookReceipt:
        if not is_signed(secret, body, x_hub_signature_256):
            raise HTTPException(401, "the signature is not that of github_webhook_secret")
        merge = merge_in(body, secret, project) if x_github_event == "pull_request" else None
        if merge is None:
            return WebhookReceipt(status="ignored")
        own.deployment.append([admit(merge)])
        request.app.state.drainer.wake(project)
        return WebhookReceipt(status="accepted")

    return await run_in_threadpool(receive)
