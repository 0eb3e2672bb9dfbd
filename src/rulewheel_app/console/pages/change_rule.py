"""Changing and pausing a rule, and judging its findings."""

from datetime import timedelta
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from rulewheel.domain.rules import Maturity
from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.publication.public_rule import public
from rulewheel_app.console.edit_form import changes_in
from rulewheel_app.console.pages.rules import Here, Place, pauses_of, rule_page
from rulewheel_app.console.render import Failure, failure, see
from rulewheel_app.console.visits import Maintainer, Visit
from rulewheel_app.services.rules import findings
from rulewheel_app.services.rules.change_preview import ChangePreview
from rulewheel_app.services.rules.change_rule import Lifecycle, UnapprovedError
from rulewheel_app.services.rules.pause_rule import LocalPauses
from rulewheel_app.services.rules.rule_catalog import Catalog, CatalogRule
from rulewheel_app.services.sync.sync_files import sync_for_server
from rulewheel_app.services.workspace import Workspace

router = APIRouter()
Action = Literal["promote", "demote", "retire", "restore", "edit", "pause", "resume"]
_PAUSE_HOURS = {"1h": 1, "8h": 8, "1d": 24, "7d": 7 * 24, "30d": 30 * 24}
_LONGEST_REASON = 1000


# A finding's id is any producer's text, so it stays out of the path.
@router.post("/rules/{rule_id}/findings")
def judge(visit: Maintainer, rule_id: str, place: Here) -> Response:
    catalog, said, row = Catalog(visit.own_view), visit.form["correct"], visit.form["row"]
    found = catalog.named(rule_id)
    try:
        if said not in ("true", "false"):
            raise WrongCallError("say whether the finding is true or false")
        with catalog.keeper_of(found) as keeper:
            findings.judge(keeper, visit.form["finding"], said == "true", rule_id=found.rule.id)
    except RulewheelError as refusal:
        return rule_page(visit, rule_id, place, failure(refusal))
    return _synced(visit, found, place, f"finding-{row}" if row.isdecimal() else "findings")


@router.post("/rules/{rule_id}/{action}")
def change(
    visit: Maintainer,
    rule_id: str,
    action: Action,
    place: Here,
    to: Maturity | None = None,  # the level that the page offered, or two clicks would be two
    version: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    catalog, opened = Catalog(visit.own_view), f"version-{version}" if version else action
    found, reason = catalog.named(rule_id), visit.form["reason"]
    try:
        with catalog.keeper_of(found) as keeper:
            if action == "pause":
                _pause(visit, keeper, found)
            elif action == "resume":
                _resume(visit, keeper, found)
            elif action == "edit":
                changes = changes_in(visit.form, public(found.rule.content))
                _lifecycle(visit, keeper, found).edit(reason, changes)
            elif action == "promote":
                _lifecycle(visit, keeper, found).promote(reason, to)
            elif action == "demote":  # its form has said all that there is, unless a record is lost
                _lifecycle(visit, keeper, found, always_asks=False).demote(reason, to)
            elif action == "retire":
                _lifecycle(visit, keeper, found).retire(reason)
            else:
                _lifecycle(visit, keeper, found).restore(reason, version)
    except UnapprovedError as held:
        answer = rule_page(visit, rule_id, place, opened=opened, preview=held.preview)
        answer.status_code = HTTPStatus.PRECONDITION_REQUIRED
        return answer
    except RulewheelError as refusal:
        return rule_page(visit, rule_id, place, failure(refusal), opened=opened)
    return _synced(visit, found, place, done="edit" if version else action)


def _lifecycle(
    visit: Visit, keeper: Workspace, found: CatalogRule, always_asks: bool = True
) -> Lifecycle:
    def confirm(preview: ChangePreview) -> bool:
        return not (always_asks or preview.needs_approval)

    if found.origin.level == "pack":
        raise RulewheelError("it is a pack's rule, which `rulewheel packs switch` changes")
    digest = visit.form["approve"] or visit.form["digest"] or None
    return Lifecycle(keeper, found.rule.id, digest, confirm, visit.own_view)


def _pause(visit: Visit, keeper: Workspace, found: CatalogRule) -> None:
    form, reason = visit.form, visit.form["reason"].strip() or "The person paused the rule."
    if form["span"] not in (*_PAUSE_HOURS, "turn"):
        raise WrongCallError("choose how long the pause lasts")
    if len(reason) > _LONGEST_REASON:
        raise WrongCallError(f"the reason must have at most {_LONGEST_REASON:,} characters")
    span = timedelta(hours=hours) if (hours := _PAUSE_HOURS.get(form["span"])) else None
    if form["whom"] == "everyone":
        if span is None:
            raise WrongCallError("a pause for everyone needs a time, and not a turn")
        until = (keeper.deployment.clock() + span).replace(microsecond=0)
        _lifecycle(visit, keeper, found).pause(reason, until)
    else:
        _own_pauses(visit).pause(found.rule.id, span, reason)


def _resume(visit: Visit, keeper: Workspace, found: CatalogRule) -> None:
    if visit.form["whom"] == "everyone":
        _lifecycle(visit, keeper, found).pause("The person ended the pause.", None)
    else:
        _own_pauses(visit).resume(found.rule.id)


def _own_pauses(visit: Visit) -> LocalPauses:
    if (pauses := pauses_of(visit)) is None:
        raise RulewheelError("only `rulewheel rules pause` on your machine reaches your own agents")
    return pauses


def _synced(
    visit: Visit, found: CatalogRule, place: Place, fragment: str = "", done: str = ""
) -> Response:
    if unwritten := sync_for_server(visit.workspace):
        visit.form.clear()  # it was saved, so it is not given back as lost
        return rule_page(visit, found.rule.id, place, Failure(HTTPStatus.CONFLICT, unwritten))
    return see(visit.link(f"/rules/{found.rule.id}", fragment, **vars(place), done=done))
