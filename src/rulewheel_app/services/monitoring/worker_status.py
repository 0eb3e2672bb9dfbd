"""What a worker says of itself, from before it has reached its servers."""

from collections.abc import Callable, Collection, Iterator

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from rulewheel.domain.worker_roles import Role
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.monitoring.monitor import Monitor, Readiness, Shown
from rulewheel_streams.runners.vitals import State, Vitals

_SAID = {
    State.STARTING: "starting",
    State.WAITING: "waiting out an outage",
    State.FAILING: "failing",
    State.STUCK: "stuck",
    State.DEAD: "dead",
}


class WorkerStatus:
    def __init__(self, roles: Collection[Role], stuck_after: float) -> None:
        self.vitals = Vitals(roles, stuck_after)
        self.deployment: Deployment | None = None
        self._monitor: Monitor | None = None

    def watch(self, deployment: Deployment) -> None:
        self.deployment, self._monitor = deployment, Monitor(deployment)

    def health(self) -> Readiness:
        """It fails only for what a restart would cure."""
        return self._with_roles(Readiness(), (State.STUCK, State.DEAD))

    def readiness(self) -> Readiness:
        return self._with_roles(self._monitor.readiness() if self._monitor else Readiness(), _SAID)

    def metrics(self, shown: Callable[[], Shown]) -> Iterator[Metric]:
        states = GaugeMetricFamily(
            "rulewheel_role_state", "1 for the state that a role is in.", labels=["role", "state"]
        )
        for role, (state, _) in self.vitals.now().items():
            states.add_metric([role, state], 1)
        yield states
        yield from self._monitor.metrics(shown) if self._monitor else ()

    def _with_roles(self, found: Readiness, faulty: Collection[State]) -> Readiness:
        roles = self.vitals.now()
        found.checks["roles"] = {role: state for role, (state, _) in roles.items()}
        found.causes |= {role: cause for role, (_, cause) in roles.items() if cause}
        for fault in faulty:
            if named := [role for role, (state, _) in roles.items() if state is fault]:
                found.faults.append(f"{_SAID[fault]}: {', '.join(named)}")
        return found
