"""A command rule's old words in their other forms, which are flagged and never rewritten.

`git -C api push -f` is `git push --force`, and `python -m pip` is `pip`.
"""

from __future__ import annotations

from rulewheel.actions.action import Action
from rulewheel.actions.command_line import layers_of
from rulewheel.actions.command_pattern import command_pattern, runs
from rulewheel.errors import BadInputError
from rulewheel.syntax.shell import parse_script
from rulewheel.syntax.shell_values import value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.command_pattern import CommandPattern

    # What is flagged, and what is already as the rule asks.
    Forms = tuple[CommandPattern, list[CommandPattern]]


def forms_of(old: str, new: str) -> Forms | None:
    """None where the two sides differ only in their spelling of options."""
    sides = [
        [[value_of(word.text, str) for word in words] for words in parse_script(side).commands]
        for side in (old, new)
    ]
    try:
        flagged, *cures = (
            command_pattern(side[words[0].start : words[-1].end].replace("*", "\\*"))
            for side in (old, new)
            for words in parse_script(side).commands
        )
    except (BadInputError, ValueError):
        return None
    if len(sides[0]) != 1 or not sides[1]:
        return None
    was = Action("run", words=sides[0][0])
    still_matches = any(runs(flagged, Action("run", words=words)) for words in sides[1])
    # A cure that only drops something, as `git push` does, would pass the mistake too.
    narrower = [cure for cure in cures if not runs(cure, was)]
    if still_matches and not narrower:
        return None
    # From `python` to `python3` or to `uv run python`, the rule is about that very spelling.
    programs = {line.program for words in sides[1] for line in layers_of(words)}
    is_respelled = sides[1][0][0] != was.words[0] and layers_of(was.words)[-1].program in programs
    flagged["bare"] = is_respelled and "/" not in flagged["program"]
    return flagged, narrower


def is_other_form(forms: Forms | None, action: Action) -> bool:
    if forms is None or action.verb != "run":
        return False
    return runs(forms[0], action) and not any(runs(cure, action) for cure in forms[1])
