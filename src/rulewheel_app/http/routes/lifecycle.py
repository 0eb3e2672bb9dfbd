"""A person's changes to a rule, and judgements of its findings."""

from fastapi import APIRouter
from pydantic import BaseModel

from rulewheel.domain.judgements import Judged
from rulewheel.domain.rules import Maturity, Rationale, Rule, Statement
from rulewheel.domain.values import Name
from rulewheel.events.inputs import Changes
from rulewheel_app.http.callers import Caller, Maintainer, Producer, Reader
from rulewheel_app.http.pages import Items, Page, Paging
from rulewheel_app.http.problems import ProblemBody
from rulewheel_app.services.checking import infer_judgements
from rulewheel_app.services.review import findings
from rulewheel_app.services.review.change_rule import Lifecycle, Move, graduate_now
from rulewheel_app.services.review.findings import FindingView
from rulewheel_app.services.review.read_rules import view_of
from rulewheel_app.services.review.views import RuleView
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter(tags=["lifecycle"])


class Reasoned(BaseModel):
    reason: Statement


class Regrading(Reasoned):
    to: Maturity | None = None


class Revision(Reasoned):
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


@router.post("/rules/graduate")
def graduate(caller: Maintainer) -> Moves:
    """Run `auto_promote_rules` now."""
    made = graduate_now(workspace := caller.workspace())
    return Moves(items=made, total=len(made), files_not_written=sync_for_server(workspace))


@router.post("/rules/{rule_id}/promote")
def promote(caller: Maintainer, rule_id: str, body: Regrading) -> ChangedRule:
    return _synced(caller, Lifecycle(caller.workspace(), rule_id).promote(body.reason, body.to))


@router.post("/rules/{rule_id}/demote")
def demote(caller: Maintainer, rule_id: str, body: Regrading) -> ChangedRule:
    return _synced(caller, Lifecycle(caller.workspace(), rule_id).demote(body.reason, body.to))


@router.post("/rules/{rule_id}/edit")
def edit(caller: Maintainer, rule_id: str, body: Revision) -> ChangedRule:
    return _synced(caller, Lifecycle(caller.workspace(), rule_id).edit(body.reason, body.changes))


@router.post("/rules/{rule_id}/retire")
def retire(caller: Maintainer, rule_id: str, body: Reasoned) -> ChangedRule:
    return _synced(caller, Lifecycle(caller.workspace(), rule_id).retire(body.reason))


@router.post("/rules/{rule_id}/restore")
def restore(caller: Maintainer, rule_id: str, body: Reasoned) -> ChangedRule:
    return _synced(caller, Lifecycle(caller.workspace(), rule_id).restore(body.reason))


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


def _synced(caller: Caller, rule: Rule) -> ChangedRule:
    unwritten = sync_for_server(workspace := caller.workspace())
    return ChangedRule(**dict(view_of(workspace, rule)), files_not_written=unwritten)
