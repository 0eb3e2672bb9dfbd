"""How each of a worker's roles is doing."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from enum import StrEnum
from time import monotonic

from rulewheel.errors import OutageError, cause_of


class State(StrEnum):
    STARTING = "starting"
    OK = "ok"
    WAITING = "waiting"
    FAILING = "failing"
    STUCK = "stuck"
    DEAD = "dead"


class Vitals:
    """A role is stuck when one try has lasted `stuck_after` seconds. An outage ends each try."""

    def __init__(self, roles: Collection[str], stuck_after: float) -> None:
        self._states = dict.fromkeys(roles, (State.STARTING, ""))
        self._stuck_after = stuck_after
        self._trying_since: dict[object, tuple[str, float]] = {}
        self._pulse: float | None = None

    def note(self, roles: Collection[str], state: State, cause: str = "") -> None:
        self._states.update(dict.fromkeys(roles, (state, cause)))

    def started(self, roles: Collection[str]) -> None:
        self.note([role for role in roles if self._states[role][0] is State.STARTING], State.OK)

    def expect(self, roles: Collection[str]) -> None:
        self._states = dict.fromkeys(roles, (State.STARTING, ""))

    def pulse(self) -> None:
        """From the loop that the agents share. If that blocks, none of them even begins a try."""
        self._pulse = monotonic()

    @contextmanager
    def trying(self, role: str) -> Iterator[None]:
        self._trying_since[key := object()] = role, monotonic()  # it may have several at once
        try:
            yield
        except Exception as error:
            state = State.WAITING if isinstance(error, OutageError) else State.FAILING
            self.note([role], state, cause_of(error))
            raise
        else:
            self.note([role], State.OK)
        finally:
            del self._trying_since[key]

    def now(self) -> dict[str, tuple[State, str]]:
        """Each role's state, and its cause."""
        now, states = monotonic(), dict(self._states)
        tries = list(self._trying_since.values())
        for role in states:
            lasted = now - min([self._pulse or now, *(at for its, at in tries if its == role)])
            if lasted > self._stuck_after:
                states[role] = State.STUCK, f"no progress for {lasted:,.0f} s"
        return states
