"""Dealing with dead letters."""

from collections.abc import Sequence

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.operator_acts import MOST_DISCARDED_AT_ONCE, LettersDiscarded
from rulewheel.events.wire import decode
from rulewheel_app.services.workspace import Workspace


def chosen_letters(
    workspace: Workspace, prefixes: Sequence[str], operator: bool = True
) -> list[DeadLetter]:
    """No prefix means all. Only an operator gets those that name no project."""
    letters = workspace.deployment.dead_letters.of(workspace.project, operator)
    chosen = []
    for prefix in prefixes:
        fitting = [letter for letter in letters if letter.id.startswith(prefix)]
        if not fitting:
            raise RulewheelError(f"there is no dead letter {prefix}")
        if len(fitting) > 1:
            raise WrongCallError(f"{prefix} fits several dead letters")
        chosen += fitting
    return chosen if prefixes else letters


def retry(workspace: Workspace, letters: Sequence[DeadLetter]) -> int:
    """Send again those that hold a whole event. One that fails again gets a new letter."""
    events = {letter.id: decode(letter.event) for letter in letters if letter.event}
    workspace.deployment.append(list(events.values()))
    discard(workspace, [letter for letter in letters if letter.event])
    workspace.deployment.settle(workspace.project)
    return len(events)


def discard(workspace: Workspace, letters: Sequence[DeadLetter]) -> None:
    for start in range(0, len(letters), MOST_DISCARDED_AT_ONCE):
        ids = tuple(one.id for one in letters[start : start + MOST_DISCARDED_AT_ONCE])
        workspace.announce(LettersDiscarded(letter_ids=ids))
        workspace.deployment.dead_letters.remove(ids)
