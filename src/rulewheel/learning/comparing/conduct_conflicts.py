"""How rules on what an agent does stand to each other. Each is run on the other's episodes."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from rulewheel.checks.conduct.episodes import actions_of_step, breach_in, steps_of
from rulewheel.checks.conduct.match import matches
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.kinds.table import check_from
from rulewheel.errors import BadInputError
from rulewheel.learning.comparing.clashes import Clash
from rulewheel.syntax.source import Source

if TYPE_CHECKING:
    from rulewheel.actions.action import Action
    from rulewheel.checks.conduct.match import Pattern

_REMEMBERED = 4096


class Behaviour:
    """What a check on conduct, or on commands, stops and asks for."""

    def __init__(self, check: Check) -> None:
        self._check = check
        self._conduct = conduct = check.conduct()
        self._needs = conduct["needs"] if conduct else []
        self._asks = bool(conduct and conduct["asks"])
        sides = ([side] for side in check.swap) if check.swap else check.episodes
        self._judged: dict[str, bool] = {}
        self._stops, self._allows = (list(episodes) for episodes in sides)

    @property
    def is_outright(self) -> bool:
        """Neither an earlier step nor the person's yes gets an agent past it."""
        return not (self._needs or self._asks)

    def may_meet(self, other: "Behaviour") -> bool:
        """A quick test, which may say yes too often."""
        return bool(self._conduct or other._conduct) and any(
            cue in b._words for a, b in ((self, other), (other, self)) for cue in a._cues
        )

    def stops(self, episode: object) -> bool:
        if (key := repr(episode)) not in self._judged:
            self._judged[key] = self._run_on(episode)
        return self._judged[key]

    def _run_on(self, episode: object) -> bool:
        if self._conduct:
            return breach_in(self._conduct, episode) is not None
        return bool(self._check.find(Source(steps_of(episode)[-1].get("run", ""), "bash")))

    def stops_the_cure_of(self, other: "Behaviour") -> bool:
        """What the other rewrites a command to, or every known way to meet one of its needs."""
        if self._asks:
            return False
        if other._check.swap:
            steps = (*self._steps, *other._steps)
            old, new = other._check.swap
            commands = (f"{step.get('run', '')} " for step in steps)
            rests = {each[len(new) :] for each in commands if each.startswith(f"{new} ")}
            return any(self.stops(new + rest) and not self.stops(old + rest) for rest in rests)
        for need, known in zip(other._needs, other._ways, strict=True):
            if all(map(self.stops, known)):
                own = self._meeting(need)
                if (known or own) and all(map(self.stops, own)):
                    return True
        return False

    def stops_a_near_miss_of(self, other: "Behaviour") -> bool:
        return any(map(self.stops, other._allows))

    def includes(self, other: "Behaviour") -> bool:
        """It stops all that the other must, and the other allows all that this one must."""
        is_comparable = bool(self._conduct and other._conduct and other._stops)
        # A rule with a way past says nothing about one that has none, or another sort of way.
        is_as_strict = bool(other._needs or not self._needs) and (other._asks or not self._asks)
        return (
            is_comparable
            and is_as_strict
            and all(map(self.stops, other._stops))
            and not other.stops_a_near_miss_of(self)
        )

    @cached_property
    def _steps(self) -> list[dict[str, object]]:
        episodes = map(steps_of, (*self._stops, *self._allows))
        steps = (step for episode in episodes for step in episode if step)
        return [*steps, *({"run": command} for command in self._check.needed_commands)]

    @cached_property
    def _words(self) -> str:
        return " ".join(f"{one.summary} {one.path}" for own in self._actions for one in own)

    @cached_property
    def _actions(self) -> list[list["Action"]]:
        return [list(actions_of_step(step)) for step in self._steps]

    @cached_property
    def _ways(self) -> list[list[dict[str, object]]]:
        """For each of its needs."""
        return list(map(self._meeting, self._needs))

    def _meeting(self, need: "Pattern") -> list[dict[str, object]]:
        acted = zip(self._steps, self._actions, strict=True)
        return [step for step, own in acted if any(matches(need, action) for action in own)]

    @cached_property
    def _cues(self) -> Iterable[str]:
        if not self._conduct:
            return str(steps_of(self._stops[0])[0]["run"]).split()[:1]
        return {cue for gate in self._conduct["gates"] for cue in gate["cues"] or [""]}


def behaviour_of(check: Check) -> Behaviour | None:
    """None for a check that looks only at files, or that cannot run."""
    return _behaviour(json.dumps(asdict(check))) if check.watches_conduct or check.swap else None


def clash_in_conduct(ours: Behaviour, theirs: Behaviour) -> Clash | None:
    stops_ours, stops_theirs = theirs.stops_the_cure_of(ours), ours.stops_the_cure_of(theirs)
    if stops_ours and stops_theirs:
        return Clash.OPPOSITE
    # A need that must only wait for another can still be met.
    if stops_ours and theirs.is_outright:
        return Clash.STOPS_OUR_CURE
    if stops_theirs and ours.is_outright:
        return Clash.CURE_IS_STOPPED
    # One way alone, a wider rule stops a narrower one's near miss, and both can be followed.
    sides = (ours, theirs), (theirs, ours)
    is_mutual = all(a.is_outright and a.stops_a_near_miss_of(b) for a, b in sides)
    return Clash.OPPOSITE if is_mutual else None


@lru_cache(maxsize=_REMEMBERED)
def _behaviour(check: str) -> Behaviour | None:
    try:
        return Behaviour(check_from(json.loads(check)))
    except BadInputError:
        return None
