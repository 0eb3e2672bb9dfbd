"""Any agent's tool call as actions."""

from __future__ import annotations

import os
import re
from functools import cache, partial

from rulewheel.actions.action import Action, Sides

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from rulewheel.actions.surroundings import Surroundings
    from rulewheel_app.agents.agent import HookedAgent
    from rulewheel_app.agents.hook_messages import ToolCall
    from rulewheel_app.agents.writes import Write

_WRITES = r"(?i)write|edit|replace|move|create_(?:text_)?file"


def actions_of(
    agent: HookedAgent, call: ToolCall, file_of: Callable[[str], str], around: Surroundings
) -> list[Action]:
    """`file_of` makes a path absolute, from where the agent is."""
    if call.command:
        from rulewheel.actions.script_actions import actions_of_script

        return actions_of_script(call.command, file_of(call.folder), around)
    if call.path and not call.writes:
        return [around.on_file("read", file_of(call.path))]
    actions, named = [], {file_of(os.path.join(call.folder, p)): p for p in call.changed_paths}
    for write in agent.writes_of(call):
        file, source = file_of(write.path), file_of(write.source)
        actions.append(around.on_file("write", file, cache(partial(_sides, write, source, around))))
        named.pop(file, None)
    if call.patch:  # what it names and does not write, it takes away
        return [around.on_file("delete", file) for file in named] + actions
    if call.writes:  # in a shape that is not known, only the path can be judged
        return actions or [around.on_file("write", file) for file, path in named.items() if path]
    # Of other tools only the name says what they do to the paths that they are given.
    deletes = re.search(r"(?i)delete|remove", call.tool)
    for file, path in named.items() if deletes or re.search(_WRITES, call.tool) else ():
        is_gone = deletes or ("move" in call.tool and path == call.input.get("source"))
        actions.append(around.on_file("delete" if is_gone else "write", file))
    return [around.in_folder(Action("tool", texts={"name": call.tool}), file_of("")), *actions]


def _sides(write: Write, source: str, around: Surroundings) -> Sides:
    before = "" if around.kind_of(source) == "absent" else around.text_of(source)
    if before is not None and (after := write.applied(before)) is not None:
        return Sides(before, after, whole=True)
    return Sides(*write.sides(), whole=False)
