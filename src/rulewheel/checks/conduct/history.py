"""A conversation's earlier actions, with their results."""

from __future__ import annotations

from rulewheel.actions.action import Action
from rulewheel.actions.passing_tests import is_shown
from rulewheel.checks.conduct.match import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from rulewheel.actions.action import Result
    from rulewheel.actions.surroundings import Surroundings
    from rulewheel.checks.conduct.match import Pattern

# These all but never fail, so a call that fails with one other command is that command's failure.
_SETS_THE_SCENE = frozenset("cd pushd set export source . echo mkdir".split())


class History:
    """This one is held in memory, as for an episode or a replay. The hook's is in a file."""

    def __init__(self, surroundings: Surroundings, began: float = 0, turn: int = 0) -> None:
        self.surroundings = surroundings
        self.began = began
        self.turn = turn
        self._actions: list[Action] = []
        # By pattern: how far it has been tried, and what it matched.
        self._found: dict[int, tuple[Pattern, int, list[Action]]] = {}

    def add(
        self, actions: Sequence[Action], result: Result = "passed", shows_pass: bool = False
    ) -> None:
        """Those of one call, and how that ended."""
        for action in ended(actions, result, shows_pass):
            action.at, action.turn = len(self._actions) + 1, self.turn
            self._actions.append(action)

    def matching(self, pattern: Pattern) -> Iterable[Action]:
        """The last to end comes first."""
        _, tried, found = self._found.get(id(pattern), (pattern, 0, []))
        found += (action for action in self._actions[tried:] if matches(pattern, action))
        self._found[id(pattern)] = pattern, len(self._actions), found
        return reversed(found)


def ended(actions: Sequence[Action], result: Result, shows_pass: bool = False) -> Iterator[Action]:
    """A call's actions, each with what the call's result, or else its output, says of it."""
    runs = [action for action in actions if action.verb == "run"]
    telling = [run for run in runs if run.tells and run.words[0] not in _SETS_THE_SCENE]
    for action in actions:
        if action.verb == "run":
            is_plain = action.tells and (result != "failed" or len(telling) == 1)
            action.result = result if is_plain or result == "running" else "hidden"
            if shows_pass and result == "passed" and is_shown(action):
                action.result = "passed"
        elif action.words:  # as with a commit, which stands or falls with its command
            action.result = "failed" if result == "failed" and len(telling) == 1 else "passed"
        elif runs:  # a script may get as far as this, however it ends
            action.result = "passed" if action.tells else "hidden"
        elif result == "failed":
            continue
        yield action
