"""The rows of `observations` that reports make, each without its project."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulewheel.domain.judgements import INFERRED, Audience, Basis
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import FindingsObserved, Flagged, Verdict, VerdictsRecorded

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
