"""What has been seen of findings, and the judgement that stands on each."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, and_, exists, func, or_, select, tuple_

from rulewheel.domain.judgements import INFERRED, Audience, Basis
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import FindingsObserved, Flagged, Verdict, VerdictsRecorded
from rulewheel_projections.sql.schema import findings, observations
from rulewheel_projections.sql.state.rows import Where

# Without its project.
ObservationRow = tuple[Any, ...]


def lasting(recorded: Sequence[Event[VerdictsRecorded]]) -> Iterator[ObservationRow]:
    """These hold for as long as the code stays, so only their first sighting is news."""
    return (
        (v.rule_id, f.id, basis.value, basis.value, INFERRED.get(basis), e.time, None, None)
        for e in recorded
        for v in e.data.verdicts
        for f in v.findings
        for basis in _implied(v, f)
    )


def passing(observed: Sequence[Event[FindingsObserved]]) -> Iterator[ObservationRow]:
    for event in observed:
        for one in event.data.observations:
            key, correct = (one.rule_id, one.finding_id, event.id), INFERRED.get(Basis(one.basis))
            yield *key, one.basis, correct, event.time, None, one.reason, one.by_person or None


def _implied(verdict: Verdict, finding: Flagged) -> Iterator[Basis]:
    if finding.suppressed:
        yield Basis.SUPPRESSED_BY_AGENT if finding.suppressed_by_agent else Basis.SUPPRESSED
    elif verdict.shown_to is Audience.PERSON:
        yield Basis.SHOWN
        if finding.uncommitted:
            yield Basis.SHOWN_UNCOMMITTED


def stands(until: datetime | None = None) -> Where:
    """Of an observation: that it judges its finding, and that none outranks it."""
    other = observations.alias()
    outranks = _same_finding(other, observations), _rank(other) > _rank(observations)
    outranked = exists().where(*outranks, judges(other, until)).correlate_except(other)
    return judges(observations, until) & ~outranked


def is_of_the_finding(observation: FromClause) -> Where:
    own = observation.c
    return and_(
        own.project == findings.c.project,
        own.rule_id == findings.c.rule_id,
        own.finding_id == findings.c.id,
    )


def is_a_persons() -> Where:
    """Of an observation of the outer query's finding: that a person stands behind it.

    Who made a fix may not be on record. It is a person's then if a person was shown the finding.
    """
    own = observations.c
    return or_(own.by_person.is_(True), own.basis == Basis.PERSON.value, seen(Basis.SHOWN).exists())


def seen(basis: Basis) -> Select[Any]:
    """The reasons of those observations of the outer query's finding, the newest first."""
    its = observations.alias()
    query = select(func.coalesce(its.c.reason, "")).order_by(its.c.first_seen.desc())
    return query.where(is_of_the_finding(its), its.c.basis == basis.value).correlate(findings)


def _rank(observation: FromClause) -> ColumnElement[Any]:
    """A person's word before an inferred one, then the later, then the greater id."""
    own = observation.c
    return tuple_(own.basis == Basis.PERSON.value, own.first_seen, own.id)


def judges(observation: FromClause, until: datetime | None) -> Where:
    own, agents = observation.c, observations.alias()
    agent_was_first = exists().where(
        _same_finding(agents, observation),
        agents.c.id == Basis.SUPPRESSED_BY_AGENT.value,
        agents.c.first_seen <= own.first_seen,
    )
    return and_(
        own.correct.is_not(None),
        (own.basis != Basis.SUPPRESSED.value) | ~agent_was_first.correlate_except(agents),
        *([own.first_seen <= until] if until else []),
    )


def _same_finding(one: FromClause, other: FromClause) -> Where:
    return and_(*(one.c[name] == other.c[name] for name in ("project", "rule_id", "finding_id")))
