"""Episodes: a few steps of an agent, the last of which a check must stop, or must allow."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from rulewheel.actions.action import Action, Sides
from rulewheel.actions.script_actions import actions_of_script
from rulewheel.actions.surroundings import Surroundings
from rulewheel.checks.conduct.breach import Breach, breaches
from rulewheel.checks.conduct.history import History
from rulewheel.checks.conduct.pattern_words import step_in_words
from rulewheel.errors import BadInputError
from rulewheel.limits import MAX_EPISODE_STEPS, MAX_EPISODES

if TYPE_CHECKING:
    from rulewheel.checks.conduct.breach import Conduct

# By the key that names a step: its other keys, and their types.
STEPS: dict[str, dict[str, type]] = {
    "run": {"exit": int},
    "write": {"content": str},
    "edit": {"old": str, "new": str},
    "read": {},
    "tool": {},
}
_FORMS = (
    'a command, "finish", {run, exit}, {write, content}, {edit, old, new}, {read} or {tool}, '
    "where all but `exit` are text"
)


class _Stage(Surroundings):
    """A file is new unless an earlier step has touched it."""

    def kind_of(self, file: str) -> Literal["file", "absent"]:
        return "file" if file in self.files else "absent"


def breach_in(conduct: Conduct, episode: object) -> Breach | None:
    """Of its last step. The earlier ones happen, whatever the check says of them."""
    return next(breaches(conduct, *played(episode)), None)


def played(episode: object, top: str = "", branch: str = "") -> tuple[list[Action], History]:
    """The actions of its last step, and the history of the others. `top` is the project's."""
    *earlier, last = steps_of(episode)
    history = History(stage := _Stage(top) if top else _Stage())
    stage.branches[stage.top] = branch
    for step in earlier:
        history.add(actions := _actions(step, stage), "failed" if step.get("exit") else "passed")
        for action in (each for each in actions if each.verb in ("write", "read") and each.tree):
            sides = action.sides() if action.sides else None
            file = os.path.join(stage.top, *action.path.split("/"))
            stage.files[file] = sides.new if sides and sides.whole else stage.files.get(file)
    return _actions(last, stage), history


def require_episodes(conduct: Conduct, stops: Sequence[object], allows: Sequence[object]) -> None:
    if not (stops and allows):
        raise BadInputError(
            "a check on conduct needs at least one episode in `stops` and one in `allows`, "
            "such as `stops: [git push --force]` and `allows: [git push]`"
        )
    if max(len(stops), len(allows)) > MAX_EPISODES:
        raise BadInputError(f"`stops` and `allows` each hold at most {MAX_EPISODES} episodes")
    for episode in stops:
        if not breach_in(conduct, episode):
            raise BadInputError(
                f"the check allows an episode that it must stop: {_shown(episode)}"
                + _likely_slip(conduct, episode)
            )
    for episode in allows:
        if breach := breach_in(conduct, episode):
            raise BadInputError(
                f"the check stops an episode that it must allow: {_shown(episode)}. "
                f"It says: {' '.join(breach.cures).removesuffix('.')}"
            )


def steps_of(episode: object) -> list[dict[str, Any]]:
    """An episode is one step, or a list of them. `finish` is a step with no keys."""
    steps = list(episode) if isinstance(episode, list | tuple) else [episode]
    if not 0 < len(steps) <= MAX_EPISODE_STEPS:
        raise BadInputError(f"an episode has from 1 to {MAX_EPISODE_STEPS} steps")
    return list(map(_step, steps))


def episode_in_words(episode: object) -> str:
    try:
        return ", then ".join(map(step_in_words, steps_of(episode)))
    except BadInputError:  # as in a bundle that was edited by hand
        return _shown(episode)


def actions_of_step(step: dict[str, Any]) -> list[Action]:
    """By itself, with nothing before it."""
    return _actions(step, _Stage())


def _step(written: object) -> dict[str, Any]:
    if isinstance(written, str) and written.strip():
        return {} if written == "finish" else {"run": written}
    for name, others in STEPS.items() if isinstance(written, dict) else ():
        assert isinstance(written, dict)
        types = {name: str} | others
        if written.get(name) and all(type(v) is types.get(k) for k, v in written.items()):
            return written
    raise BadInputError(f"{_shown(written)} is no step of an episode. A step is {_FORMS}")


def _actions(step: dict[str, Any], stage: Surroundings) -> list[Action]:
    if not step:
        return [Action("finish")]
    if "run" in step:
        return actions_of_script(step["run"], stage.top, stage)
    if "tool" in step:
        return [stage.in_folder(Action("tool", texts={"name": step["tool"]}), stage.top)]
    path = step.get("write") or step.get("edit") or step["read"]
    file = os.path.normpath(os.path.join(stage.top, os.path.expanduser(path)))
    if "read" in step:
        return [stage.on_file("read", file)]
    text, old, new = stage.text_of(file), step.get("old", ""), step.get("new", "")
    if "write" in step:
        sides = Sides(text or "", step.get("content", ""), whole=True)
    elif text is not None and old in text:
        sides = Sides(text, text.replace(old, new, 1) if old else text + new, whole=True)
    else:
        sides, stage.files[file] = Sides(old, new, whole=False), text
    return [stage.on_file("write", file, lambda: sides)]


def _likely_slip(conduct: Conduct, episode: object) -> str:
    steps, gates = steps_of(episode), conduct["gates"]
    if conduct["needs"] and not isinstance(episode, list | tuple):
        return ". Each item is an episode by itself, so put its steps in a list: [[STEP, STEP]]"
    if steps[-1] and all("finish" in gate["verbs"] for gate in gates):
        return ". Only the last step is judged, so end it with `finish`"
    if any(each["on"] == "on_branch" for gate in gates for each in gate.get("conditions", ())):
        return ". An episode starts on no branch, so begin with a step such as `git switch main`"
    return ""


def _shown(episode: object) -> str:
    return json.dumps(episode, ensure_ascii=False, default=str)[:400]
