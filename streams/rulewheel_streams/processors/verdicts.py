"""Count: rules' results on changes."""

from collections.abc import Sequence

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import Report, VerdictsRecorded
from rulewheel_streams.context import Context
from rulewheel_streams.metrics import EVALUATIONS


def process_verdicts(context: Context, project: str, events: Sequence[Event[Report]]) -> int:
    added = context.store.add_verdicts(project, events)
    verdicts = [v for e in added if isinstance(e.data, VerdictsRecorded) for v in e.data.verdicts]
    flagged = sum(any(not f.suppressed for f in verdict.findings) for verdict in verdicts)
    EVALUATIONS.labels("flagged").inc(flagged)
    EVALUATIONS.labels("passed").inc(len(verdicts) - flagged)
    return len(added)
