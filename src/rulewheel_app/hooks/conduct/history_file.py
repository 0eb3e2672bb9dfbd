"""A conversation's history, as the hook keeps it: redacted, bounded, and with no file's text.

It is kept by the conversation's id, which compaction, resuming and subagents all leave alone.
"""

from __future__ import annotations

import json
import time
from functools import cached_property

from rulewheel.actions.action import Action
from rulewheel.actions.passing_tests import is_shown, shows_pass
from rulewheel.checks.conduct.history import History, ended
from rulewheel.checks.conduct.match import matches
from rulewheel_app.hooks.conversation import HISTORIES
from rulewheel_app.hooks.excerpts import redacted
from rulewheel_app.local.private_files import Json, append_lines, checksum, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from rulewheel.actions.action import Result
    from rulewheel.checks.conduct.match import Pattern
    from rulewheel_app.hooks.hook_run import HookRun

_MOST_BYTES = 1024 * 1024
_MOST_OF_A_CALL = 500
_MOST_WORDS, _LONGEST_WORD = 60, 200
_KEPT = ("verb", "tree", "path", "creates", "ignored", "tells", "at", "turn", "result", "marks")


class HistoryFile(History):
    def __init__(self, run: HookRun) -> None:
        super().__init__(run.worktrees, run.conversation.began, run.conversation.turn)
        self._run, self._conversation = run, run.conversation
        self._file = run.place.file(HISTORIES, f"{checksum(run.conversation.id)}.jsonl")
        self._last_places: dict[str, int] = {}

    def begin(self, call: str, actions: Sequence[Action]) -> None:
        """An action's place in the history is its start: tests prove nothing of a later edit."""
        now, marked, kept = time.time(), self._run.index.marked, actions[-_MOST_OF_A_CALL:]
        self._run.worktrees.mark_ignored(kept)
        for place, action in enumerate(kept):
            action.marks = [pattern["mark"] for pattern in marked if matches(pattern, action)]
            action.at, action.turn = now + place / 1e6, self.turn
        self._conversation.under_way.pop(call, None)
        self._conversation.under_way[call] = list(map(_entry, kept))

    def end(self, call: str, result: Result, renamed: str = "", output: str = "") -> None:
        """Of a command that goes on `running`, all else has happened. It may be `renamed`."""
        entries = self._conversation.under_way.pop(call, [])
        actions = list(map(_action, entries))
        passes = any(not each.tells and is_shown(each) for each in actions) and shows_pass(output)
        done = [vars(action) for action in ended(actions, result, passes)]
        if running := [entry for entry in done if entry["result"] == "running"]:
            self._conversation.under_way[f"&{call} {renamed}"] = running
        until = {"until": time.time()}
        append_lines(self._file, [e | until for e in done if e["result"] != "running"], _MOST_BYTES)

    def end_in_background(self, name: str, failed: bool) -> None:
        for call in list(self._conversation.under_way):
            if call.startswith("&") and name in call[1:].split():
                self.end(call, "failed" if failed else "passed")

    def matching(self, pattern: Pattern) -> Iterator[Action]:
        """Most lines are ruled out unread."""
        under_way = self._conversation.under_way.items()
        running = (entry for call, own in under_way if call.startswith("&") for entry in own)
        yield from (action for action in map(_action, running) if matches(pattern, action))
        cues = list(map(_escaped, pattern["cues"]))
        if cues and "paths" in pattern and "commands" not in pattern:
            globs = [
                list(map(_escaped, own)) for own, _, holds in pattern["paths"]["globs"] if holds
            ]
            cues = [max(own, key=len) for own in globs if min(map(self._last_place, own)) >= 0]
            cues.append('/"')  # a folder may hold a match, whatever its own name
        starts, text = tuple(f'{{"verb": "{verb}"' for verb in pattern["verbs"]), self._text
        for start, end in self._lines_with(cues or starts):
            if text.startswith(starts, start):
                try:
                    action = _action(json.loads(text[start:end]))
                except ValueError:  # a kill cut it short
                    continue
                if matches(pattern, action):
                    yield action

    def _lines_with(self, cues: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Where each starts and ends, the last first."""
        text, places = self._text, {cue: self._last_place(cue) for cue in cues}
        while (at := max(places.values(), default=-1)) >= 0:
            start = text.rfind("\n", 0, at) + 1
            yield start, text.find("\n", at)
            before = max(start - 1, 0)
            places = {c: p if p < start else text.rfind(c, 0, before) for c, p in places.items()}
            places = places if start else {}

    def _last_place(self, cue: str) -> int:
        """Many rules ask for the same."""
        if cue not in self._last_places:
            self._last_places[cue] = self._text.rfind(cue, 0, -1)
        return self._last_places[cue]

    @cached_property
    def _text(self) -> str:
        return read_bytes(self._file).decode(errors="replace") + "\n"


def _escaped(text: str) -> str:
    return json.dumps(text)[1:-1]


def _entry(action: Action) -> Json:
    own = vars(action)
    entry = {n: own[n] for n in _KEPT if n in ("verb", "result") or own[n] != getattr(Action, n)}
    if action.words:
        words = _redacted(action.words[: _MOST_WORDS if action.verb == "run" else 2])
        entry |= {"words": words, "piped_to": [_redacted(to[:1]) for to in action.piped_to]}
    return entry


def _redacted(words: Sequence[str]) -> list[str]:
    """Together, since an option may show that the next word is a secret. Prose is left out."""
    from rulewheel.actions.known_options import TAKE_TEXT

    words = words[:1] if words[0] in TAKE_TEXT else words
    own = ["…" if len(word.split()) != 1 or len(word) > _LONGEST_WORD else word for word in words]
    safe = redacted(" ".join(own).replace("\0", "").encode(errors="replace").decode())
    return safe.split() or ["…"]


def _action(entry: Json) -> Action:
    """What an entry leaves out is the class's default."""
    action = Action.__new__(Action)
    vars(action).update(entry)
    return action
