"""Finding rules, reading one, judging its findings and changing it."""

from functools import partial
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from rulewheel.domain.judgements import Judged
from rulewheel.domain.rules import Maturity
from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.console.charts import chart_of
from rulewheel_app.console.edit_form import changes_in
from rulewheel_app.console.lineages import Drawing, drawing_of
from rulewheel_app.console.pager import PageNumber, fetched
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Maintainer, Reader, Visit
from rulewheel_app.services.reports.rule_reports import audit_log, rule_reports
from rulewheel_app.services.review import findings
from rulewheel_app.services.review.change_rule import Lifecycle
from rulewheel_app.services.review.read_rules import RuleFilter, find_rules, lineage_of, rule_named
from rulewheel_app.services.sync.sync_files import sync_for_server

router = APIRouter()
_RULES, _FINDINGS, _ENTRIES = 25, 8, 15


@router.get("/rules")
def list_rules(
    visit: Reader,
    q: Annotated[str, Query(max_length=1000)] = "",
    status: Literal["", "experimental", "stable", "proven", "retired"] = "",
    severity: Literal["", "LOW", "MEDIUM", "HIGH", "CRITICAL"] = "",
    number: PageNumber = 1,
) -> Response:
    wanted = RuleFilter(q, status or None, severity or None)
    standings, pager = fetched(partial(find_rules, visit.workspace, wanted), number, _RULES)
    return page("rules", visit, standings=standings, pager=pager, wanted=wanted)


@router.get("/rules/{rule_id}")
def rule(
    visit: Reader,
    rule_id: str,
    status: Judged | None = None,
    number: PageNumber = 1,
    history: PageNumber = 1,
) -> Response:
    return _page(visit, rule_id, None, status, number, history)


# A finding's id is any producer's text, so it stays out of the path.
@router.post("/rules/{rule_id}/findings")
def judge(
    visit: Maintainer, rule_id: str, status: Judged | None = None, number: PageNumber = 1
) -> Response:
    finding_id, said = visit.form["finding"], visit.form["correct"]
    try:
        if said not in ("true", "false"):
            raise WrongCallError("say whether the finding is true or false")
        findings.judge(visit.workspace, finding_id, said == "true", rule_id=rule_id)
    except RulewheelError as refusal:
        return _page(visit, rule_id, failure(refusal), status, number)
    if unwritten := sync_for_server(visit.workspace):
        return _page(visit, rule_id, Failure(HTTPStatus.CONFLICT, unwritten), status, number)
    return see(visit.link(f"/rules/{rule_id}", "findings", status=status, number=number))


@router.post("/rules/{rule_id}/{action}")
def change(
    visit: Maintainer,
    rule_id: str,
    action: Literal["promote", "demote", "retire", "restore", "edit"],
    to: Maturity | None = None,
) -> Response:
    lifecycle, reason = Lifecycle(visit.workspace, rule_id), visit.form["reason"]
    try:
        if action == "edit":
            lifecycle.edit(reason, changes_in(visit.form))
        elif action == "promote":  # to the level that the page offered, or two clicks would be two
            lifecycle.promote(reason, to)
        else:
            getattr(lifecycle, action)(reason)
    except RulewheelError as refusal:
        return _page(visit, rule_id, failure(refusal), opened=action)
    if unwritten := sync_for_server(visit.workspace):
        visit.form.clear()  # it was saved, so it is not given back as lost
        return _page(visit, rule_id, Failure(HTTPStatus.CONFLICT, unwritten))
    return see(visit.link(f"/rules/{lifecycle.rule.id}"))


def _page(
    visit: Visit,
    rule_id: str,
    failed: Failure | None,
    status: Judged | None = None,
    number: int = 1,
    history: int = 1,
    opened: str = "",
) -> Response:
    workspace = visit.workspace
    found = rule_named(workspace, rule_id)
    (report,) = rule_reports(workspace, [found])
    its_findings = partial(findings.list_findings, workspace, found.id, status)
    flagged, pager = fetched(its_findings, number, _FINDINGS)
    entries, log_pager = fetched(partial(audit_log, workspace, found.id, None), history, _ENTRIES)
    return page(
        "rule",
        visit,
        failed,
        rule=found,
        report=report,
        chart=chart_of(report.corrected_at, found.approved_at, workspace.deployment.clock()),
        findings=flagged,
        judged=status,
        pager=pager,
        entries=entries,
        history=log_pager,
        drawing=_drawing(visit, found.id),
        opened=opened,
    )


def _drawing(visit: Visit, rule_id: str) -> Drawing | None:
    """A graph server that is down, or behind, holds up only its own picture."""
    workspace = visit.workspace
    try:
        return drawing_of(lineage_of(workspace, rule_id))
    except RulewheelError:
        return None
