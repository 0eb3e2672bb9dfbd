"""A person's changes to a rule, and judgements of its findings."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from rulewheel.domain.judgements import Judged
from rulewheel.domain.rules import Maturity, Rationale, Rule, Statement
from rulewheel.domain.values import Name
from rulewheel.events.inputs import Changes
from rulewheel_app.http.callers import Caller, Maintainer, Producer, Reader
from rulewheel_app.http.pages import Items, Page, Paging
from rulewheel_app.http.problems import Problem, ProblemBody
from rulewheel_app.services.checking import infer_judgements
from rulewheel_app.services.review.views import RuleView
from rulewheel_app.services.rules import findings
from rulewheel_app.services.rules.change_preview import ChangePreview
from rulewheel_app.services.rules.change_rule import (
    Lifecycle,
    StaleRuleError,
    UnapprovedError,
)
from rulewheel_app.services.rules.findings import FindingView
from rulewheel_app.services.rules.graduate_rules import Move, graduate_now
from rulewheel_app.services.rules.read_rules import rule_named, view_of
from rulewheel_app.services.rules.rule_history import HistoryEntry, rule_history
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter(tags=["lifecycle"])


class Reasoned(BaseModel):
    reason: Statement


class Change(Reasoned):
    digest: Name | None = Field(
        None, description="Of the rule as the person saw it, or of the preview that they approve."
    )


class Restoring(Change):
    version: int | None = Field(None, ge=1, description="Of its history. Else from retirement.")


class Regrading(Change):
    to: Maturity | None = None


class Revision(Change):
    changes: Changes


class Judgement(BaseModel):
    correct: bool
    reason: Rationale | None = None
    rule_id: Name | None = None


class ChangedRule(ProblemBody, RuleView):
    pass


class JudgementReceipt(ProblemBody, FindingView):
    pass


class Moves(ProblemBody, Items[Move]):
    pass


class NotChanged(Problem):
    """With the `preview` to approve, or else the `changes` since the digest and the `rule` now."""

    preview: ChangePreview | None = None
    changes: tuple[HistoryEntry, ...] = ()
    rule: RuleView | None = None


_changing = partial(
    router.post,
    response_model=ChangedRule,
    responses={428: {"model": NotChanged, "description": "There is something to read first."}},
)


@router.post("/rules/graduate")
def graduate(caller: Maintainer) -> Moves:
    """Run `auto_promote_rules` now."""
    made = graduate_now(workspace := caller.workspace())
    return Moves(items=made, total=len(made), files_not_written=sync_for_server(workspace))


@_changing("/rules/{rule_id}/promote")
def promote(caller: Maintainer, rule_id: str, body: Regrading) -> ChangedRule | JSONResponse:
    return _changed(caller, rule_id, body, lambda rule: rule.promote(body.reason, body.to))


@_changing("/rules/{rule_id}/demote")
def demote(caller: Maintainer, rule_id: str, body: Regrading) -> ChangedRule | JSONResponse:
    return _changed(caller, rule_id, body, lambda rule: rule.demote(body.reason, body.to))


@_changing("/rules/{rule_id}/edit")
def edit(caller: Maintainer, rule_id: str, body: Revision) -> ChangedRule | JSONResponse:
    return _changed(caller, rule_id, body, lambda rule: rule.edit(body.reason, body.changes))


@_changing("/rules/{rule_id}/retire")
def retire(caller: Maintainer, rule_id: str, body: Change) -> ChangedRule | JSONResponse:
    return _changed(caller, rule_id, body, lambda rule: rule.retire(body.reason))


@_changing("/rules/{rule_id}/restore")
def restore(caller: Maintainer, rule_id: str, body: Restoring) -> ChangedRule | JSONResponse:
    return _changed(caller, rule_id, body, lambda rule: rule.restore(body.reason, body.version))


@router.get("/rules/{rule_id}/history")
def history(caller: Reader, paging: Paging, rule_id: str) -> Page[HistoryEntry]:
    """The newest first, each with what it changed."""
    entries = rule_history(caller.workspace(), rule_id)
    return paging.of(entries[paging.offset :][: paging.page_size], len(entries))


@router.get("/findings")
def list_findings(
    caller: Reader, paging: Paging, rule_id: Name | None = None, status: Judged | None = None
) -> Page[FindingView]:
    """The newest first."""
    found = findings.list_findings(
        caller.workspace(), rule_id, status, paging.page_size, paging.offset
    )
    return paging.of(*found)


@router.post("/findings/{finding_id}/judge")
def judge(caller: Maintainer, finding_id: str, body: Judgement) -> JudgementReceipt:
    workspace = caller.workspace()
    view = findings.judge(workspace, finding_id, body.correct, body.reason, body.rule_id)
    return JudgementReceipt(**dict(view), files_not_written=sync_for_server(workspace))


@router.post("/findings/{finding_id}/challenge", status_code=202)
def challenge(caller: Producer, finding_id: str, body: Reasoned) -> FindingView:
    """It judges nothing. It asks a person to."""
    view = infer_judgements.challenge(workspace := caller.workspace(), finding_id, body.reason)
    caller.drainer.wake(workspace.project)
    return view


def _changed(
    caller: Caller, rule_id: str, body: Change, change: Callable[[Lifecycle], Rule]
) -> ChangedRule | JSONResponse:
    workspace = caller.workspace()
    try:
        rule = change(Lifecycle(workspace, rule_id, body.digest))
    except UnapprovedError as refusal:
        cause = "nothing was changed yet: read the preview, then send the same with its digest"
        unread = NotChanged(detail=cause, preview=refusal.preview)
    except StaleRuleError as refusal:
        now = view_of(workspace, rule_named(workspace, rule_id))
        unread = NotChanged(detail=str(refusal), changes=tuple(refusal.changes), rule=now)
    else:
        unwritten = sync_for_server(workspace)
        return ChangedRule(**dict(view_of(workspace, rule)), files_not_written=unwritten)
    return JSONResponse(unread.model_dump(mode="json"), 428)
