"""Asking the rules about a change."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from rulewheel.checks.conduct.schema import Episode
from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.judgements import Audience
from rulewheel.domain.values import FilePath, Name
from rulewheel.events.attribution import Attribution
from rulewheel.events.verdicts import ChangeEvaluated, RulesDelivered
from rulewheel_app.checking.checked_diff import evaluated_diff
from rulewheel_app.checking.excerpts import Excerpt, changes_of, excerpts_of
from rulewheel_app.checking.sent_work import SentWork
from rulewheel_app.http.callers import AnyRole, Caller, Producer
from rulewheel_app.services.checking import evaluate as service
from rulewheel_app.services.checking.record_verdicts import report
from rulewheel_app.services.review.views import RuleView
from rulewheel_app.services.workspace import Workspace

router = APIRouter(tags=["evaluation"])


class SentFile(BaseModel):
    path: FilePath
    content: str


class PathsAsked(BaseModel):
    file_paths: list[FilePath] | None = None
    repository: Name | None = None
    project_id: Name | None = None
    agent_id: Name | None = None


class SentChange(PathsAsked):
    """One of diff, files, command and steps. `file_paths` names the file of a bare diff."""

    diff: str | None = Field(None, description="Unified. Only its added lines count.")
    files: list[SentFile] | None = None
    command: str | None = Field(None, description="A shell command that is about to run.")
    steps: Episode | None = Field(None, description="What was done, and last what is about to be.")
    branch: Name | None = Field(None, description="The one that is checked out.")
    mode: Literal["preflight", "posthoc"] = Field(
        "preflight", description="After the fact, the agent is taken not to see the findings."
    )
    shown_to: Audience | None = Field(None, description="Who will see the findings.")
    commit: Name | None = Field(None, description="The one that was checked out.")
    base: Name | None = Field(None, description="The commit that the diff applies to.")
    conversation: Name | None = Field(None, description="A rule graduates only on several.")
    model: Name | None = Field(None, description="The one that the agent runs on.")
    team: Name | None = None
    pr_number: int | None = Field(None, ge=1, lt=2**31)


class Delivery(PathsAsked):
    conversation: Name | None = Field(None, description="With it, the rules count as delivered.")


class ApplicableRules(BaseModel):
    rules: list[RuleView]
    total: int


@router.post("/evaluate")
def evaluate(caller: Producer, body: SentChange) -> service.Evaluation:
    """Run the rules, and record their verdicts."""
    forms = (body.diff, body.files, body.command, body.steps)
    if all(form is None for form in forms) or sum(map(bool, forms)) > 1:
        raise HTTPException(422, "give one of diff, files, command and steps")
    workspace, paths = _known(caller, body), body.file_paths or []
    bare = paths[0] if len(paths) == 1 else None
    if body.diff:
        work = SentWork(excerpts_of(body.diff, bare), changes_of(body.diff, bare))
    elif body.files or (body.command is None and body.steps is None):
        work = SentWork([Excerpt(file.path, file.content) for file in body.files or ()])
    else:
        work = SentWork.of_steps(body.command, body.steps)
    agent = body.agent_id if body.mode == "preflight" else None
    evaluation = service.evaluate(
        workspace,
        replace(work, branch=body.branch),
        body.repository,
        agent,
        shown_to=body.shown_to,
        conversation=body.conversation,
        by=Attribution(body.agent_id, body.model, body.team),
    )
    placed = body.model_dump(include={"commit", "base", "pr_number"}, exclude_none=True)
    diff = evaluated_diff(body.diff, paths, {file.path: file.content for file in body.files or ()})
    if diff or placed:
        change = ChangeEvaluated(
            evaluation_id=evaluation.evaluation_id,
            repo=body.repository,
            diff=diff,
            agent=body.agent_id,
            **placed,
        )
        report(workspace, [change])
    if evaluation.rule_verdicts or diff or placed:
        caller.drainer.wake(workspace.project)
    return evaluation


@router.post("/evaluate/applicable-rules")
def applicable_rules(caller: AnyRole, body: Delivery) -> ApplicableRules:
    """The rules whose scope holds one of the paths."""
    workspace = _known(caller, body)
    rules = service.applicable_rules(workspace, body.file_paths or ())
    if body.conversation and rules:
        caller.require(TokenRole.PRODUCER)
        ids = tuple(rule.id for rule in rules)
        report(
            workspace,
            [RulesDelivered(conversation=body.conversation, rule_ids=ids, agent=body.agent_id)],
        )
        caller.drainer.wake(workspace.project)
    return ApplicableRules(rules=rules, total=len(rules))


def _known(caller: Caller, body: PathsAsked) -> Workspace:
    """A misspelt project has no rules, and so would let everything through."""
    workspace = caller.workspace(body.project_id)
    if caller.named_project(body.project_id) and not workspace.is_known():
        cause = f"project {workspace.project} is unknown here, so its rules cannot be checked"
        raise HTTPException(404, cause)
    return workspace
