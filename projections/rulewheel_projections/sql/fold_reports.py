"""The part of the fold that applies the verdicts topic. No order or repeat changes its result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from sqlalchemy import delete, select

from rulewheel.batches import batches
from rulewheel.events.envelope import Event, P, Payload, Topic
from rulewheel.events.identity import is_own, key_of
from rulewheel.events.pull_requests import PullRequestReport
from rulewheel.events.verdicts import (
    Activity,
    ChangeEvaluated,
    FindingsObserved,
    Report,
    RulesDelivered,
    VerdictsRecorded,
    rules_named_in,
    with_rules_renamed,
)
from rulewheel_projections.sql import schema
from rulewheel_projections.sql.state.project import Project

# Long enough that a later rule is most unlikely to share it.
_SHORTEST_ID = 6
_SHORT_ID = re.compile(f"[0-9a-f]{{{_SHORTEST_ID},15}}")
_BY_RULE = (
    schema.evaluation_days,
    schema.findings,
    schema.snippets,
    schema.observations,
    schema.deliveries,
)
_BATCH = 200


def fold_reports(project: Project, events: Sequence[Event[Payload]]) -> None:
    if not (reports := _with_full_ids(project, _of(Report, events))):
        return
    # Tables in one order, and rows in key order, so that two writers never deadlock.
    keyed = [e if is_own(e) else replace(e, id=key_of(e)) for e in reports]
    verdicts = _of(VerdictsRecorded, keyed)
    project.findings.add(verdicts, _of(FindingsObserved, keyed))
    project.deliveries.add(_of(RulesDelivered, keyed))
    project.changes.add(_of(ChangeEvaluated, keyed))
    # By their ids alone, since one names another.
    project.pull_requests.add(_of(PullRequestReport, reports))
    project.activity.add(_of(Activity, keyed))
    project.verdicts.add(verdicts)


def claim_early_reports(project: Project, rule_id: str) -> None:
    """For a new rule. What named it by a short id, before it was known, is folded again."""
    project.hold_verdicts()
    shorts = [rule_id[:length] for length in range(_SHORTEST_ID, len(rule_id))]
    its = {t: (t.c.project == project.name, t.c.rule_id.in_(shorts)) for t in _BY_RULE}
    witnesses = (schema.evaluation_days, schema.observations, schema.deliveries)
    if not any(project.connection.scalar(select(t).where(*its[t]).limit(1)) for t in witnesses):
        return
    for table in _BY_RULE:
        project.connection.execute(delete(table).where(*its[table]))
    project.verdicts.clear()
    for batch in batches(project.journal.events(Topic.VERDICTS), _BATCH):
        fold_reports(project, batch)


def full_rule_ids(project: Project, named: Iterable[str]) -> dict[str, str]:
    """For those that are a known rule's short id."""
    return project.rules.lengthened(filter(_SHORT_ID.fullmatch, named))


def _with_full_ids(project: Project, events: list[Event[Report]]) -> list[Event[Report]]:
    named = {id_ for event in events for id_ in rules_named_in(event.data)}
    if not (full := full_rule_ids(project, named)):
        return events
    return [replace(event, data=with_rules_renamed(event.data, full)) for event in events]


def _of(kind: type[P], events: Sequence[Event[Payload]]) -> list[Event[P]]:
    """The earliest first."""
    chosen = sorted((e for e in events if isinstance(e.data, kind)), key=lambda e: (e.time, e.id))
    return cast("list[Event[P]]", chosen)
