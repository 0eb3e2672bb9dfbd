"""What the rules have achieved, and who decided what."""

from fastapi import APIRouter

from rulewheel.domain.audit import AuditEntry
from rulewheel.domain.values import Name
from rulewheel_app.http.callers import Reader
from rulewheel_app.http.pages import Page, Paging
from rulewheel_app.services.reports.funnel import ProjectReport, project_report
from rulewheel_app.services.reports.recurrence_gate import GateResult, run_gate
from rulewheel_app.services.reports.rule_reports import RuleReport, audit_log, rule_report

router = APIRouter(tags=["reports"])


@router.get("/report")
def report(caller: Reader) -> ProjectReport:
    """Every rule in force, and the funnel."""
    return project_report(caller.workspace())


@router.get("/rules/{rule_id}/report")
def report_on_rule(caller: Reader, rule_id: str) -> RuleReport:
    return rule_report(caller.workspace(), rule_id)


@router.get("/recurrence")
def recurrence(caller: Reader) -> GateResult:
    """The effectiveness gate. It waits for what has been appended, and `passed` is its result."""
    return run_gate(caller.workspace(), settle=True)


@router.get("/audit")
def audit(
    caller: Reader, paging: Paging, rule_id: Name | None = None, actor: Name | None = None
) -> Page[AuditEntry]:
    """The newest first."""
    found = audit_log(caller.workspace(), rule_id, actor, paging.page_size, paging.offset)
    return paging.of(*found)
