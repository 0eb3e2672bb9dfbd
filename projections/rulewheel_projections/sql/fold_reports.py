"""The part of the fold that takes the verdicts topic. No order or repeat changes its result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from rulewheel.events.envelope import Event, P, Payload
from rulewheel.events.identity import is_own, key_of
from rulewheel.events.pull_requests import PullRequestReport
from rulewheel.events.verdicts import (
    Activity,
    ChangeEvaluated,
    FindingsObserved,
    Report,
    RulesDelivered,
    VerdictsRecorded,
)
from rulewheel_projections.sql.state.project import Project


def fold_reports(project: Project, events: Sequence[Event[Payload]]) -> None:
    if not any(isinstance(event.data, Report) for event in events):
        return
    # Tables in one order, and rows in key order, so that two writers never deadlock.
    keyed = [e if is_own(e) else replace(e, id=key_of(e)) for e in events]
    verdicts = _of(VerdictsRecorded, keyed)
    project.verdicts.add(verdicts)
    project.findings.add(verdicts, _of(FindingsObserved, keyed))
    project.deliveries.add(_of(RulesDelivered, keyed))
    project.changes.add(_of(ChangeEvaluated, keyed))
    # By their ids alone, since one names another.
    project.pull_requests.add(_of(PullRequestReport, events))
    project.activity.add(_of(Activity, keyed))


def _of(kind: type[P], events: Sequence[Event[Payload]]) -> list[Event[P]]:
    """The earliest first."""
    chosen = sorted((e for e in events if isinstance(e.data, kind)), key=lambda e: (e.time, e.id))
    return cast("list[Event[P]]", chosen)
