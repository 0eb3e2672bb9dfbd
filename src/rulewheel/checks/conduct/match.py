"""Whether an action matches a compiled pattern."""

from __future__ import annotations

from rulewheel.checks.scope_match import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypedDict

    from rulewheel.actions.action import Action, Sides
    from rulewheel.actions.command_pattern import CommandPattern
    from rulewheel.checks.scope_match import Glob

    class Paths(TypedDict):
        """`stems` are what the globs spell out before any wildcard, from the top."""

        globs: list[Glob]
        stems: list[str]
        in_home: list[Glob]

    class Condition(TypedDict):
        """On a text. Every match holds one of the `cues`, if there are any."""

        on: str
        regex: str
        wanted: bool
        cues: list[str]

    class Pattern(TypedDict, total=False):
        """Plain data, which the hook's index can hold. `said` is the pattern in words.

        If there are `cues`, every command or file that matches has one in its words or its path.
        `mark` names a pattern that asks for more than a history keeps.
        """

        verbs: list[str]
        said: str
        cues: list[str]
        commands: list[CommandPattern]
        but: list[CommandPattern]
        tools: list[list[str]]
        paths: Paths
        creates: bool
        longer_than: int
        conditions: list[Condition]
        mark: str


_UNKNOWN = "\0"


def concerns(pattern: Pattern, action: Action) -> bool:
    """Whether it is the sort of action that the pattern is about. It may still not match."""
    if action.verb not in pattern["verbs"]:
        return False
    if "commands" in pattern:
        return any(map(" ".join(action.words).__contains__, pattern["cues"]))
    return action.verb in ("stage", "commit") or _is_within(pattern, action.path)


def matches(pattern: Pattern, action: Action) -> bool:
    if not concerns(pattern, action) or (pattern.get("creates") and not action.creates):
        return False
    if "mark" in pattern and action.marks is not None:
        return pattern["mark"] in action.marks
    if "commands" in pattern or "tools" in pattern:
        from rulewheel.actions.command_pattern import fits, runs

        name = (action.texts or {}).get("name", "")
        is_named = any(fits(tool, name) for tool in pattern.get("tools", ()))
        if not (is_named or any(runs(each, action) for each in pattern.get("commands", ()))):
            return False
        if any(runs(each, action) for each in pattern.get("but", ())):
            return False
    return line_of(pattern, action) > 0 and path_of(pattern, action) is not None


def path_of(pattern: Pattern, action: Action) -> str | None:
    """The action's own, or the first that matches of those that it stages or commits."""
    if action.verb not in ("stage", "commit") or "paths" not in pattern:
        return action.path
    paths = action.paths() if action.paths else ()
    return next((path for path in paths if _is_within(pattern, path)), None)


def line_of(pattern: Pattern, action: Action) -> int:
    """Where a write meets the pattern's conditions: 1 if no line stands out, 0 if it does not."""
    line = 1
    if "longer_than" in pattern:
        sides = action.sides() if action.sides else None
        old, new = (len(text.splitlines()) for text in (sides.old, sides.new)) if sides else (0, 0)
        if new <= max(old, pattern["longer_than"]):
            return 0
        line = pattern["longer_than"] + 1
    for condition in pattern.get("conditions", ()):
        if condition["on"] in ("adds", "removes", "text"):
            found = _in_write(condition, action.sides(), action.creates) if action.sides else 0
        else:
            found = _holds(condition, _text(action, condition["on"]))
        if not found:
            return 0
        line = max(line, found)
    return line


def holds_path(paths: Paths, path: str) -> bool:
    """A folder matches if anything in it could."""
    if path.startswith(("/", "~")):
        return bool(paths["in_home"]) and covers(paths["in_home"], path)
    if not path or path.endswith("/"):
        is_above = any(stem.startswith(path) for stem in paths["stems"])
        return is_above or covers(paths["globs"], f"{path}_")
    return covers(paths["globs"], path)


def _is_within(pattern: Pattern, path: str) -> bool:
    return "paths" not in pattern or holds_path(pattern["paths"], path)


def _text(action: Action, name: str) -> str | None:
    texts = action.texts or {}
    if name == "subject" and "message" in texts:
        return texts["message"].partition("\n")[0]
    return texts.get(name)


def _in_write(condition: Condition, sides: Sides, creates: bool) -> int:
    """Only what the write brings about counts, not what was so before it."""
    if condition["on"] == "text":
        was_so = not creates and _holds(condition, sides.old)
        return sides.whole and not was_so and _holds(condition, sides.new)
    adds = condition["on"] == "adds"
    text, other = (sides.new, sides.old) if adds else (sides.old, sides.new)
    if not _may_hold(condition["cues"], text):
        return 0
    from rulewheel.checks.conduct.regex import surplus_line

    line = surplus_line(condition["regex"], text, other)
    return line if adds else min(line, 1)


def _holds(condition: Condition, text: str | None) -> bool:
    """What cannot be known breaks no rule."""
    if text is None or (_UNKNOWN in text and not condition["wanted"]):
        return False
    if not _may_hold(condition["cues"], text):
        return not condition["wanted"]
    from rulewheel.checks.conduct.regex import is_found

    return is_found(condition["regex"], text.replace(_UNKNOWN, "")) == condition["wanted"]


def _may_hold(cues: Sequence[str], text: str) -> bool:
    return not cues or any(map(text.replace(_UNKNOWN, "").casefold().__contains__, cues))
