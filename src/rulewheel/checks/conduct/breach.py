"""What a conduct check says of a call. The hook, `check`, episodes and replays all come here."""

from __future__ import annotations

from rulewheel.actions.action import Action
from rulewheel.checks.conduct.match import concerns, holds_path, line_of, matches, path_of
from rulewheel.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Literal, TypedDict

    from rulewheel.checks.conduct.history import History
    from rulewheel.checks.conduct.match import Paths, Pattern

    class Conduct(TypedDict):
        """A compiled check. What matches a gate is stopped, unless it has `needs`, all met."""

        gates: list[Pattern]
        needs: list[Pattern]
        since: list[Pattern]
        when: list[Pattern]
        scope: Paths | None
        asks: bool
        cure: str

    Why = Literal["missing", "stale", "failed", "hidden", "running", "elsewhere"]

ANY_CHANGE: Pattern = {"verbs": ["write", "delete"], "said": "change a file", "cues": []}
_MOST_EARLIER = 200
_WHY = {
    "missing": "{need}",
    "stale": "{need} again. Since the last time, you did this: {cause}",
    "failed": "{need} again, until it passes. It failed the last time",
    "hidden": "{need} so that its own exit status shows, which a pipe, `;`, `&` or `||` hides. "
    "Run it by itself, or join it with `&&`. Before a pipe, put `set -o pipefail;`",
    "running": "{need}, and wait until it has ended",
    "elsewhere": "{need} in this worktree. It was done in another",
}


class Lack(Record):
    """A need that is not met. `cause` is the action that made an earlier one stale."""

    need: Pattern
    why: Why
    cause: Action | None = None

    @property
    def cure(self) -> str:
        need, cause = self.need["said"], self.cause.summary[:200] if self.cause else ""
        return _WHY[self.why].format(need=need[0].upper() + need[1:], cause=cause) + "."


class Breach(Record):
    action: Action
    gate: Pattern
    lacks: Sequence[Lack]
    cures: Sequence[str]

    @property
    def path(self) -> str:
        return path_of(self.gate, self.action) or ""

    @property
    def line(self) -> int:
        return line_of(self.gate, self.action)


def is_concerned(conduct: Conduct, actions: Sequence[Action]) -> bool:
    """Whether the call is the sort that the check looks at. If not, it has no verdict on it."""
    return any(concerns(gate, action) for gate in conduct["gates"] for action in actions)


def breaches(conduct: Conduct, actions: Sequence[Action], history: History) -> Iterator[Breach]:
    """`actions` are those of one call, none of which has happened yet."""
    for place, action in enumerate(actions):
        if not (gate := next((g for g in conduct["gates"] if matches(g, action)), None)):
            continue
        if conduct["needs"]:
            earlier = actions[max(0, place - _MOST_EARLIER) : place]
            if lacks := _Past(conduct, history, earlier, action).lacks():
                yield Breach(action, gate, lacks, [lack.cure for lack in lacks])
        elif _is_in_scope(conduct, action):
            yield Breach(action, gate, (), [conduct["cure"]])


def is_satisfied(conduct: Conduct, tree: str, history: History) -> bool:
    """Whether the needs are met by now, whatever comes next."""
    return not _Past(conduct, history, (), Action("run", tree)).lacks()


def _is_in_scope(conduct: Conduct, action: Action) -> bool:
    if not (scope := conduct["scope"]):
        return True
    paths = action.paths() if action.paths else [action.path]
    return any(holds_path(scope, p + "_" * (p[-1:] in ("", "/"))) for p in paths)


class _Past:
    """As a gated action will find it: the history, and then the earlier parts of its own call."""

    def __init__(
        self, conduct: Conduct, history: History, earlier: Sequence[Action], gated: Action
    ) -> None:
        self._conduct = conduct
        self._history = history
        self._gated = gated
        self._tree = gated.tree
        sure, before = set[int](), gated.after
        while before and len(sure) < _MOST_EARLIER:
            sure.add(id(before))
            before = before.after
        self._earlier = []
        for place, action in enumerate(earlier):
            copy = Action(**vars(action))
            copy.at, copy.turn = 1e12 + place, history.turn
            is_sure = id(action) in sure if action.verb == "run" else action.tells
            copy.result = "passed" if is_sure else "hidden"
            self._earlier.append(copy)

    def lacks(self) -> list[Lack]:
        conduct, finishes = self._conduct, self._gated.verb == "finish"
        if not (finishes or self._tree):  # it is not in this project
            return []
        when = conduct["when"] or (conduct["since"] or [ANY_CHANGE]) * finishes
        cause = self._last_change(when)
        if finishes:
            if not cause or cause.turn != self._history.turn:
                return []
            self._tree = cause.tree
        elif not cause and (conduct["when"] or not self._is_in_scope()):
            return []
        since = self._last_change(conduct["since"])
        found = (self._lack(need, since, cause) for need in conduct["needs"])
        lacks = list(filter(None, found))
        # An agent may end its turn to wait for a command.
        return [] if finishes and any(lack.why == "running" for lack in lacks) else lacks

    def _is_in_scope(self) -> bool:
        """The gated action is, or the conversation has changed a file that is."""
        conduct = self._conduct
        return _is_in_scope(conduct, self._gated) or bool(self._last_change([ANY_CHANGE]))

    def _lack(self, need: Pattern, since: Action | None, cause: Action | None) -> Lack | None:
        is_run, is_read = "run" in need["verbs"], "read" in need["verbs"]
        # A command proves nothing about a change that came after it.
        since = since or (cause if is_run else None)
        why: Why = "missing"
        for action in self._matching(need):
            if action.tree not in (self._tree, "") and not is_read:
                why = "elsewhere" if why == "missing" else why
            elif since and action.at < since.at:
                why = "stale" if why == "missing" else why
                # One that outlasted the change may hide another, which started after it.
                if action.result != "running" and action.until < since.at:
                    break
            elif action.result == "passed":
                return None
            elif action.result == "failed":
                why = why if why in ("running", "hidden") else "failed"
                break
            elif why == "missing" and not is_read:
                why = "running" if action.result == "running" else "hidden"
        return None if self._was_generated(need, since) else Lack(need, why, since)

    def _was_generated(self, need: Pattern, since: Action | None) -> bool:
        """A tool may write the file, as with a migration or a lock file, and no action shows it."""
        if "write" not in need["verbs"] or "mark" in need:
            return False
        history, paths = self._history, need["paths"]
        time = since.at if since else history.began
        written = history.surroundings.written_since(
            self._tree, time, lambda p: holds_path(paths, p)
        )
        seen = self._matching({"verbs": ["write"], "paths": paths, "cues": need["cues"]})
        return bool(written and set(written).difference(action.path for action in seen))

    def _last_change(self, patterns: Iterable[Pattern]) -> Action | None:
        found = (next(filter(self._counts, self._matching(each)), None) for each in patterns)
        return max(filter(None, found), key=lambda action: action.at, default=None)

    def _counts(self, action: Action) -> bool:
        if action.tree != self._tree and (self._tree or not action.tree):
            return False
        if action.verb not in ("write", "delete"):
            return action.result != "failed"
        # Or a gate on a file would close again with each edit of that file.
        is_gated = any(concerns(gate, action) for gate in self._conduct["gates"])
        is_gated &= action.path == self._gated.path
        return not (action.ignored or is_gated) and _is_in_scope(self._conduct, action)

    def _matching(self, pattern: Pattern) -> Iterator[Action]:
        yield from (action for action in reversed(self._earlier) if matches(pattern, action))
        yield from self._history.matching(pattern)
