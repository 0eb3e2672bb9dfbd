"""Dealing with dead letters."""

from collections.abc import Sequence

from rulewheel.batches import batches
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.operator_acts import MOST_DISCARDED_AT_ONCE, LettersDiscarded
from rulewheel.events.wire import decode
from rulewheel.ids import id_among
from rulewheel_app.services.workspace import Workspace


def chosen_letters(
    workspace: Workspace, prefixes: Sequence[str], operator: bool = True
) -> list[DeadLetter]:
    """No prefix means all. Only an operator gets those that name no project."""
    letters = {
        one.id: one for one in workspace.deployment.dead_letters.of(workspace.project, operator)
    }
    chosen = [id_among(letters, prefix, "dead letter", workspace.project) for prefix in prefixes]
    return [letters[id_] for id_ in chosen or letters]


def retry(workspace: Workspace, letters: Sequence[DeadLetter]) -> int:
    """Send again those that hold a whole event. One that fails again gets a new letter."""
    events = {letter.id: decode(letter.event) for letter in letters if letter.event}
    workspace.deployment.append(list(events.values()))
    discard(workspace, [letter for letter in letters if letter.event])
    workspace.deployment.settle(workspace.project)
    return len(events)


def discard(workspace: Workspace, letters: Sequence[DeadLetter]) -> None:
    for ids in map(tuple, batches((one.id for one in letters), MOST_DISCARDED_AT_ONCE)):
        workspace.announce(LettersDiscarded(letter_ids=ids))
        workspace.deployment.dead_letters.remove(ids)
