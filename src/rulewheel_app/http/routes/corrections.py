"""Sending, listing and counting corrections, and the detector's weights."""

import asyncio
import time
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from rulewheel.domain.corrections import CorrectionStatus
from rulewheel.domain.values import Name, Value
from rulewheel_app.http.callers import AnyRole, Producer, Reader
from rulewheel_app.http.pages import Page, Paging
from rulewheel_app.services.admin.background_runner import Drainer
from rulewheel_app.services.admin.forget import Loss
from rulewheel_app.services.capture.feedback import CorrectionView, Stats, Submission, stats_of
from rulewheel_app.services.capture.outlook import outlook_of
from rulewheel_app.services.capture.read_corrections import (
    count_corrections,
    newest_corrections,
    views_of,
)
from rulewheel_app.services.capture.signal_weights import weights_of
from rulewheel_app.services.capture.take_back import take_back

router = APIRouter(tags=["corrections"])
_SECONDS_FOR_ANALYSIS = 3
_SECONDS_BETWEEN_LOOKS = 0.025


class NewCorrection(BaseModel):
    """Two diffs; or `path`, `before` and `after`; or `original` and `corrected`; or `text`."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    original_diff: str | None = None
    corrected_diff: str | None = None
    file_paths: list[str] | None = None
    path: str | None = None
    before: str | None = None
    after: str | None = None
    original: str | None = None
    corrected: str | None = None
    correction_type: str | None = None
    text: str | None = None

    id: Name | None = Field(None, description="From the source. The same id counts once.")
    project_id: Name | None = None
    repository: str | None = None
    repo: str | None = Field(None, description="Another name for `repository`.")
    author: str | None = None
    agent: str | None = None
    model: str | None = None
    team: str | None = None
    occurred_at: str | None = None
    reacted_to: str | None = None
    pr_number: int | None = Field(None, ge=1, lt=2**31)
    evaluation_ids: list[Name] | None = None


class SentCorrection(CorrectionView):
    outlook: list[str] = Field(description="What will come of it, unless it supports a proposal.")


@router.post(
    "/feedback/corrections",
    status_code=201,
    responses={
        200: {"model": SentCorrection, "description": "It was already known."},
        202: {"model": SentCorrection, "description": "It is durable, and not yet analysed."},
    },
)
async def send_correction(
    caller: Producer,
    body: NewCorrection,
    response: Response,
    idempotency_key: Annotated[Name | None, Header()] = None,
) -> SentCorrection:
    if body.id and idempotency_key and body.id != idempotency_key:
        raise HTTPException(422, "id and Idempotency-Key differ: give one of them")
    workspace = caller.workspace(body.project_id)
    fields = body.model_dump(exclude_none=True) | {"id": body.id or idempotency_key}
    marks = body.pr_number, body.evaluation_ids or None
    facts = {"pr_number": body.pr_number, "evaluation_ids": tuple(body.evaluation_ids or ())}
    submission = await run_in_threadpool(Submission, workspace, fields, marks, facts=facts)
    is_new = await run_in_threadpool(submission.send)
    view = await analysed(submission, caller.drainer, workspace.project)
    response.status_code = 202 if view.status == "accepted" else 201 if is_new else 200
    is_applied = view.status != "accepted"
    outlook = await run_in_threadpool(outlook_of, workspace, view.id) if is_applied else []
    return SentCorrection(**dict(view), outlook=outlook)


@router.delete("/feedback/corrections/{correction_id:path}")
def take_correction_back(caller: Producer, correction_id: str) -> Loss:
    """A producer may take back only one whose `author` is its token's name."""
    return take_back(caller.workspace(), correction_id, anyones=caller.is_maintainer)


async def analysed(submission: Submission, drainer: Drainer, project: str) -> CorrectionView:
    """It waits without a thread, or absent workers would soon leave none for other requests."""
    drainer.wake(project)
    deadline = time.monotonic() + _SECONDS_FOR_ANALYSIS
    while not await run_in_threadpool(submission.is_settled) and time.monotonic() < deadline:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    return await run_in_threadpool(submission.view)


@router.get("/feedback/corrections")
def list_corrections(
    caller: Reader, paging: Paging, status: CorrectionStatus | None = None
) -> Page[CorrectionView]:
    """The newest first."""
    workspace = caller.workspace()
    found = newest_corrections(workspace, paging.page_size, paging.offset, status)
    return paging.of(views_of(workspace, found), count_corrections(workspace, status))


@router.get("/feedback/stats")
def stats(caller: Reader) -> Stats:
    return stats_of(caller.workspace())


class SignalWeights(Value):
    weights: dict[str, float]


@router.get("/signal-weights")
def get_signal_weights(caller: AnyRole) -> SignalWeights:
    """The signals that dismissals have weakened. Every other has the weight 1."""
    return SignalWeights(weights=weights_of(caller.workspace()))
