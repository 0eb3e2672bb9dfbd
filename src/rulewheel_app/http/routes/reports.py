"""What the rules have achieved, and who decided what."""

from fastapi import APIRouter

from rulewheel.domain.audit import AuditEntry
from rulewheel.domain.values import Name
from rulewheel_app.http.callers import Reader
from rulewheel_app.http.pages import Page, Paging
from rulewheel_app.services.reports.recurrence_gate import GateResult, run_gate
from rulewheel_app.services.reports.rule_reports import RuleReport, audit_log, rule_report
from rulewheel_app.services.reports.summary.build import FullReport, full_report
from rulewheel_app.services.reports.summary.lines import Summary

router = APIRouter(tags=["reports"])


@router.get("/report")
def report(caller: Reader, since: str | None = None) -> FullReport:
    """Every rule in force, the funnel, and the summary."""
    return full_report(caller.workspace(), since)


@router.get("/report/summary")
def summary(caller: Reader, since: str | None = None) -> Summary:
    """The report in sentences. `since` is a date, or a time such as `30d`."""
    return full_report(caller.workspace(), since).summary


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
