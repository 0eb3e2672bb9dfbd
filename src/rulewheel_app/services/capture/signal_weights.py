"""The weights that a project's decisions give to the detector's signals."""

from itertools import filterfalse

from rulewheel.domain.proposals import Status
from rulewheel.language.detector.score import counts_against
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.state.signals import decided_signals

_LEAST = 0.5
_DISMISSAL = 0.05
_APPROVAL = 0.15
# Older decisions are forgotten, so that a signal recovers even if it has stopped firing.
_REMEMBERED = 50


def weights_of(workspace: Workspace) -> dict[str, float]:
    with workspace.reading() as state:
        return signal_weights(state)


def signal_weights(state: Project) -> dict[str, float]:
    """Only those that are below 1."""
    weights: dict[str, float] = {}
    for status, signals in decided_signals(state.connection, state.name)[-_REMEMBERED:]:
        change = _APPROVAL if status is Status.APPROVED else -_DISMISSAL
        for signal in filterfalse(counts_against, signals):
            weights[signal] = round(min(1, max(_LEAST, weights.get(signal, 1) + change)), 2)
    return {signal: weight for signal, weight in sorted(weights.items()) if weight < 1}
