"""What personal rules find is kept with them, and never reaches a project's journal or server."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from rulewheel.errors import NotFoundError
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.verdicts import Report, only_of_rules, rules_named_in
from rulewheel.personal_names import PERSONAL_MARK, PERSONAL_PROJECT
from rulewheel_app.config.settings import personal_settings
from rulewheel_app.services.personal.home import (
    has_journal,
    home_beside,
    personal_beside,
    personal_in,
)
from rulewheel_app.services.rules.findings import rule_behind
from rulewheel_app.services.workspace import Workspace

if TYPE_CHECKING:
    from rulewheel_app.checking.scan import Scan


def is_personal(rule_id: str) -> bool:
    return rule_id.startswith(PERSONAL_MARK)


def keep_personal(home: str, actor: str, events: Sequence[Event[Payload]]) -> list[Event[Payload]]:
    """Returns what is left for the project."""
    own: list[Event[Payload]] = []
    left: list[Event[Payload]] = []
    for event in events:
        data = event.data
        if not (isinstance(data, Report) and any(map(is_personal, rules_named_in(data)))):
            left.append(event)
            continue
        own.append(replace(event, project=PERSONAL_PROJECT, data=only_of_rules(data, is_personal)))
        if not all(map(is_personal, rules_named_in(data))):
            left.append(replace(event, data=only_of_rules(data, lambda i: not is_personal(i))))
    if own and has_journal(home):
        with personal_in(personal_settings(home), actor) as personal:
            personal.deployment.append(own)
            personal.deployment.settle(PERSONAL_PROJECT)
    return left


def record_by_level(
    workspace: Workspace, scan: "Scan", record: Callable[[Workspace, "Scan"], str]
) -> str:
    """Returns what the project's `record` does."""
    if not (workspace.has_personal_rules and any(is_personal(one.id) for one in scan.checks)):
        return record(workspace, scan)
    with personal_beside(workspace) as personal:
        record(personal, _part(scan, personal=True))
        personal.deployment.settle(PERSONAL_PROJECT)
    return record(workspace, _part(scan, personal=False))


@contextmanager
def keeper_of_finding(workspace: Workspace, finding_id: str) -> Iterator[Workspace]:
    """The project, unless only a personal rule has such a finding. A server is asked last."""
    is_shared = not (workspace.has_personal_rules and has_journal(home_beside(workspace)))
    if not (is_shared or (not workspace.server and _has_finding(workspace, finding_id))):
        with personal_beside(workspace) as personal:
            if _has_finding(personal, finding_id):
                yield personal
                personal.deployment.settle(PERSONAL_PROJECT)
                return
    yield workspace


def _has_finding(workspace: Workspace, finding_id: str) -> bool:
    try:
        rule_behind(workspace, finding_id, None)
    except NotFoundError:
        return False
    return True


def _part(scan: "Scan", personal: bool) -> "Scan":
    findings, fixed, suppressed = (
        tuple(one for one in some if is_personal(one.check.id) == personal)
        for some in (scan.findings, scan.fixed, scan.suppressed)
    )
    checks = tuple(one for one in scan.checks if is_personal(one.id) == personal)
    return replace(scan, checks=checks, findings=findings, fixed=fixed, suppressed=suppressed)
