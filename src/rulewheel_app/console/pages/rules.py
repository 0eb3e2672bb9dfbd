"""Finding rules, and reading one."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response

from rulewheel.domain.judgements import Judged
from rulewheel.errors import NotFoundError, RulewheelError
from rulewheel_app.console.charts import chart_of
from rulewheel_app.console.lineages import Drawing, drawing_of
from rulewheel_app.console.pager import PageNumber, Pager, fetched, sliced
from rulewheel_app.console.render import Failure, page
from rulewheel_app.console.visits import Reader, Visit
from rulewheel_app.services.reports.rule_reports import rule_reports
from rulewheel_app.services.review.replay.replay_checks import replay_alone
from rulewheel_app.services.rules.change_preview import ChangePreview
from rulewheel_app.services.rules.findings import FindingView, list_findings
from rulewheel_app.services.rules.pause_rule import LocalPauses
from rulewheel_app.services.rules.read_rules import lineage_of
from rulewheel_app.services.rules.rule_catalog import Catalog, CatalogRule, RuleFilter
from rulewheel_app.services.rules.rule_history import changes_since, rule_history
from rulewheel_app.services.workspace import Workspace

router = APIRouter()
_RULES, _FINDINGS, _ENTRIES = 25, 8, 15


@dataclass(frozen=True)
class Place:
    """Where the reader is on a rule's page: which findings, and which page of each list."""

    status: Judged | None = None
    number: PageNumber = 1
    history: PageNumber = 1


Here = Annotated[Place, Depends()]


def pauses_of(visit: Visit) -> LocalPauses | None:
    workspace = visit.own_view
    if not (workspace.has_personal_rules and workspace.folder):
        return None
    pauses = LocalPauses(workspace, workspace.folder)
    return pauses if pauses.is_possible else None


@router.get("/rules")
def list_rules(
    visit: Reader,
    q: Annotated[str, Query(max_length=1000)] = "",
    status: Literal["", "experimental", "stable", "proven", "retired"] = "",
    severity: Literal["", "LOW", "MEDIUM", "HIGH", "CRITICAL"] = "",
    level: Literal["", "project", "pack", "personal"] = "",
    number: PageNumber = 1,
) -> Response:
    wanted = RuleFilter(q.strip(), status or None, severity or None, level or None)
    catalog = Catalog(visit.own_view)
    listed, pager = sliced(catalog.find(wanted), number, _RULES)
    return page(
        "rules",
        visit,
        listed=listed,
        catalog=catalog,
        standings=catalog.standings(listed),
        pause_of=partial(_pause_of, visit, pauses_of(visit)),
        pager=pager,
        wanted=wanted,
    )


@router.get("/rules/{rule_id}")
def rule(
    visit: Reader, rule_id: str, place: Here, done: str = "", replay: bool = False
) -> Response:
    return rule_page(visit, rule_id, place, done=done, replay=replay)


def rule_page(
    visit: Visit,
    rule_id: str,
    place: Place,
    failed: Failure | None = None,
    *,
    opened: str = "",
    preview: ChangePreview | None = None,
    done: str = "",
    replay: bool = False,
) -> Response:
    """`opened` names the form that was sent, which is shown again."""
    catalog = Catalog(here := visit.own_view)
    found, pauses = catalog.named(rule_id), pauses_of(visit)
    rule, is_a_packs = found.rule, found.origin.level == "pack"
    with catalog.keeper_of(found) as keeper:
        (report,) = rule_reports(keeper, [rule])
        flagged, pager = _findings(keeper, rule.id, place)
        history = [] if is_a_packs else rule_history(keeper, rule.id)
        drawing = None if is_a_packs else _drawing(keeper, rule.id)
    log = [one for one in history if not one.action.startswith("finding.")]
    entries, log_pager = sliced(log, place.history, _ENTRIES)
    seen, now = visit.form["digest"], here.deployment.clock()
    return page(
        "rule",
        visit,
        failed,
        found=found,
        rule=rule,
        conflicts=catalog.conflicts[rule.id],
        report=report,
        chart=chart_of(report.corrected_at, rule.approved_at, now),
        findings=flagged,
        place=replace(place, number=pager.number, history=log_pager.number),
        pager=pager,
        entries=entries,
        history=log_pager,
        drawing=drawing,
        pause=_pause_of(visit, pauses, found),
        may_pause_alone=pauses is not None,
        # Whatever refused the form, it now carries the new digest, so the change must be seen.
        unseen=changes_since(history, seen) if seen and seen != rule.digest else [],
        replay=replay_alone(here, found.content) if replay else None,
        opened=opened,
        preview=preview,
        done=done,
    )


def _pause_of(visit: Visit, pauses: LocalPauses | None, one: CatalogRule) -> str:
    """Empty if it is not paused."""
    rule, now = one.rule, visit.workspace.deployment.clock()
    if pauses and pauses.until(rule.id):
        return pauses.in_words(rule.id)
    if rule.retired_at or not rule.paused_until or rule.paused_until <= now:
        return ""
    return f"paused for everyone until {rule.paused_until:%Y-%m-%d %H:%M} UTC"


def _findings(keeper: Workspace, rule_id: str, place: Place) -> tuple[list[FindingView], Pager]:
    with suppress(NotFoundError):  # a pack's rule that has flagged nothing
        own = partial(list_findings, keeper, rule_id, place.status)
        flagged, pager = fetched(own, place.number, _FINDINGS)
        return list(flagged), pager
    return [], Pager(1, _FINDINGS, 0)


def _drawing(keeper: Workspace, rule_id: str) -> Drawing | None:
    """A graph server that is down, or behind, holds up only its own picture."""
    try:
        return drawing_of(lineage_of(keeper, rule_id))
    except RulewheelError:
        return None
