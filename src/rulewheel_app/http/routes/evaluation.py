"""Asking the rules about a change."""

from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from rulewheel.values import FilePath, Name
from rulewheel_app.checking.excerpts import Excerpt
from rulewheel_app.checking.hunks import excerpts_of
from rulewheel_app.http.callers import AnyRole, Caller, Producer
from rulewheel_app.services import evaluating
from rulewheel_app.services.views import RuleView
from rulewheel_app.services.workspace import Workspace

router = APIRouter(tags=["evaluation"])


class File(BaseModel):
    path: FilePath
    content: str


class Place(BaseModel):
    file_paths: list[FilePath] | None = None
    repository: Name | None = None
    project_id: Name | None = None


class Change(Place):
    """A diff or files. One of `file_paths` names the file of a diff that has no header."""

    diff: str | None = Field(None, description="Unified. Only its added lines count.")
    files: list[File] | None = None
    agent_id: Name | None = None
    mode: Literal["preflight", "posthoc"] = "preflight"


class ApplicableRules(BaseModel):
    rules: list[RuleView]
    total: int


@router.post("/evaluate")
def evaluate(caller: Producer, body: Change) -> evaluating.Evaluation:
    """Run the rules, and record their verdicts."""
    if (body.diff is None and body.files is None) or (body.diff and body.files):
        raise HTTPException(422, "give either diff or files")
    workspace, paths = _known(caller, body), body.file_paths or []
    excerpts = [
        *excerpts_of(body.diff or "", paths[0] if len(paths) == 1 else None),
        *(Excerpt(file.path, file.content) for file in body.files or ()),
    ]
    evaluation = evaluating.evaluate(workspace, excerpts, body.repository)
    if evaluation.rule_verdicts:
        caller.drainer.wake(workspace.project)
    return evaluation


@router.post("/evaluate/applicable-rules")
def applicable_rules(caller: AnyRole, body: Place) -> ApplicableRules:
    """The rules whose scope holds one of the paths."""
    rules = evaluating.applicable_rules(_known(caller, body), body.file_paths or ())
    return ApplicableRules(rules=rules, total=len(rules))


def _known(caller: Caller, body: Place) -> Workspace:
    """A misspelt project has no rules, and so would let everything through."""
    workspace = caller.workspace(body.project_id)
    if caller.named_project(body.project_id) and not evaluating.is_known(workspace):
        cause = f"project {workspace.project} is unknown here, so its rules cannot be checked"
        raise HTTPException(404, cause)
    return workspace
