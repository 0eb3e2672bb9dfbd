"""Forgetting."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field

from rulewheel.domain.values import Name
from rulewheel_app.http.callers import Maintainer
from rulewheel_app.http.problems import ProblemBody
from rulewheel_app.services.admin import forget as service
from rulewheel_app.services.admin.forget import Loss
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter(tags=["forgetting"])


class Forgetting(BaseModel):
    """`correction_ids` or `containing`; or else `whole_project`."""

    # A misspelt `dry_run` must not pass for its absence.
    model_config = ConfigDict(extra="forbid")

    correction_ids: list[Name] = []
    containing: str | None = Field(None, description="This text, wherever it is stored.")
    whole_project: bool = False
    dry_run: bool = Field(False, description="Only say what would go.")
    project_id: Name | None = None


class Lost(ProblemBody, Loss):
    pass


@router.post("/forget")
def forget(caller: Maintainer, body: Forgetting) -> Lost:
    """It cannot be undone."""
    if body.whole_project == (bool(body.correction_ids) or body.containing is not None):
        raise HTTPException(422, "give correction_ids or containing, or else whole_project")
    if body.whole_project and not (body.project_id or caller.asked):
        raise HTTPException(422, "to forget a whole project, name it in project_id")
    workspace = caller.workspace(body.project_id)
    service.catch_up(workspace)
    if body.whole_project:
        loss = service.loss_of_project(workspace)
    else:
        loss = service.loss_of(workspace, body.correction_ids, body.containing)
    if not body.dry_run:
        loss = service.forget(workspace, loss, body.containing)
    unwritten = None if body.dry_run or body.whole_project else sync_for_server(workspace)
    return Lost(**dict(loss), files_not_written=unwritten)
