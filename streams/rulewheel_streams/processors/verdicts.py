"""Count: rules' results on changes."""

from collections.abc import Sequence

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import Report
from rulewheel_streams.context import Context


def process_verdicts(context: Context, project: str, events: Sequence[Event[Report]]) -> int:
    return len(context.store.add_verdicts(project, events))
