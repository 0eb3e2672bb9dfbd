"""What checks would have stopped, by the function that the hook calls."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from rulewheel.checks.conduct.breach import ANY_CHANGE, Breach, breaches, is_concerned
from rulewheel.checks.conduct.history import History
from rulewheel.checks.conduct.settle import OF_A_DIFF, OF_VERSIONS, Change, settle_change
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.scope import in_scope
from rulewheel.domain.rules import RuleContent
from rulewheel.language.overrides import mentions
from rulewheel.syntax.source import Source
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.services.review.replay.past import SECONDS, Past, past_of
from rulewheel_app.services.review.replay.results import Kind, Replay, ReplayedAction
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.history.commit_actions import PastCommit
from rulewheel_app.sources.transcripts.chat_actions import PastCall, PastChat, PastTurn

_OF_A_COMMIT = OF_A_DIFF | OF_VERSIONS | {"message", "subject"}
_LONGEST = 200
_FILLERS = frozenset(
    "after all always and any are ask before but can don every first for from instead into its "
    "must never not only please should that them then this use when with without you your".split()
)


class _Stop(NamedTuple):
    call: PastCall
    action: str
    cure: str


def can_replay(check: Check) -> bool:
    return bool(check.swap or check.conduct())


def replay_alone(workspace: Workspace, content: RuleContent) -> Replay | None:
    if not can_replay(content.check):
        return None
    with past_of(workspace) as past:
        return replay([content], past)[0]


def replay(
    checks: Sequence[RuleContent], past: Past, seconds: float = SECONDS, listed: int = 5
) -> list[Replay]:
    """One result for each, all on the same chats. `listed` is for each kind of action.

    A rule's statement says which corrections are about it. Each check must be one to `can_replay`.
    """
    tallies = [_Tally(content, listed) for content in checks]
    deadline, chats, seen = time.monotonic() + seconds, 0, set[str]()
    for chat in past.chats:
        if time.monotonic() >= deadline:
            break
        chats += 1
        _replay_chat(chat, tallies, seen, deadline)
    deadline = time.monotonic() + seconds / 2
    for commit in past.commits:
        if time.monotonic() < deadline:
            for tally in tallies:
                tally.add_commit(commit)
    left_out = past.unread + len(past.chats) - chats
    return [tally.result(chats, left_out, past.withheld) for tally in tallies]


def _replay_chat(
    chat: PastChat, tallies: Sequence["_Tally"], seen: set[str], deadline: float
) -> None:
    """What was stopped happened all the same. What a fork repeats is counted once."""
    history = History(chat.surroundings)
    for turn in chat.turns:
        calls, stops = [], [list[_Stop]() for _ in tallies]
        for call in turn.calls:
            if time.monotonic() >= deadline:
                return
            if not (call.id and call.id in seen):
                seen.add(call.id)
                calls.append(call)
                for tally, own in zip(tallies, stops, strict=True):
                    # The hook asks about a thing once in a turn.
                    stop = tally.stop_of(call, history)
                    if stop and not (tally.asks and any(s.action == stop.action for s in own)):
                        own.append(stop)
            if call.outcome not in ("rejected", "blocked"):
                history.add(call.actions, call.outcome, call.shows_pass)
        for tally, own in zip(tallies, stops, strict=True):
            tally.add_turn(chat.path.name, turn, calls, own)
        history.turn += not turn.goes_on


class _Tally:
    def __init__(self, content: RuleContent, listed: int) -> None:
        self._content, self._most_listed = content, listed
        self._conduct = content.check.conduct(content.scope)
        self.asks = bool(self._conduct and self._conduct["asks"])
        words = {word.strip(".,:;'`\"") for word in content.statement.lower().split()} - _FILLERS
        self._words = [word for word in words if mentions(word, word)]
        self._counts = Counter[str]()
        self._listed: list[ReplayedAction] = []

    def stop_of(self, call: PastCall, history: History) -> _Stop | None:
        if conduct := self._conduct:
            if not (breach := next(breaches(conduct, call.actions, history), None)):
                return None
            quoted = _quoted(breach, call.command)
            if breach.action.verb == "finish":  # one end of a turn looks like another
                causes = conduct["when"] or conduct["since"] or [ANY_CHANGE]
                done = (one for cause in causes for one in history.matching(cause) if one.tree)
                quoted += "".join(f", after: {one.summary}" for one in islice(done, 1))
            return _Stop(call, quoted, _cure(breach))
        check, scope = self._content.check, self._content.scope
        folders = (f"{each.path}_" for each in call.actions if each.verb == "run")
        if not (call.command and any(in_scope(scope, folder) for folder in folders)):
            return None
        command = call.command.encode(errors="replace").decode()
        hits = check.find(Source(command, "bash"))
        return (
            _Stop(call, command[command.rfind("\n", 0, hits[0].start) + 1 :], "") if hits else None
        )

    def add_turn(
        self, source: str, turn: PastTurn, calls: Sequence[PastCall], stops: Sequence[_Stop]
    ) -> None:
        """Words about the rule correct what it stopped. If that was nothing, it missed one."""
        said = turn.correction if calls and self._is_about(turn.correction) else ""
        corrected = 0
        for stop in reversed(stops):
            is_corrected = stop.call.outcome == "rejected" or bool(said and not turn.goes_on)
            corrected += is_corrected
            kind: Kind = "corrected" if is_corrected else "other"
            words = turn.correction if is_corrected and (said or turn.goes_on) else ""
            self._note(kind, source, stop.call.time, stop.action, stop.cure, words)
        if is_missed := bool(said and not corrected):
            call = max(reversed(calls), key=self._likelihood)
            action = call.command or call.actions[-1].summary
            self._note("missed", source, call.time, action, "", said)
        self._counts["others"] += len(calls) - corrected - is_missed

    def add_commit(self, commit: PastCommit) -> None:
        if not self._conduct:
            return
        settled = settle_change(self._conduct, Change(commit.actions, _OF_A_COMMIT))
        self._counts["commits"] += settled.judged
        for breach in settled.breaches[:1]:
            action = f"{commit.subject} ({breach.path})" if breach.path else commit.subject
            self._note("commit", commit.id[:10], commit.time, action, _cure(breach), "")

    def result(self, chats: int, left_out: int, withheld: bool) -> Replay:
        counts, order = self._counts, ("corrected", "missed", "other", "commit")
        return Replay(
            corrected=counts["corrected"] + counts["missed"],
            corrected_stopped=counts["corrected"],
            others=counts["others"],
            others_stopped=counts["other"],
            commits=counts["commits"],
            commits_stopped=counts["commit"],
            chats=chats,
            chats_left_out=left_out,
            chats_withheld=withheld,
            listed=tuple(sorted(self._listed, key=lambda each: order.index(each.kind))),
        )

    def _is_about(self, text: str) -> bool:
        """It has two of the statement's words, or one of a short statement's."""
        shared = sum(mentions(text, word) for word in self._words) if text else 0
        return shared >= (2 if len(self._words) > 2 else 1)

    def _likelihood(self, call: PastCall) -> tuple[bool, bool, bool]:
        """Of being the one that was corrected."""
        concerned = bool(self._conduct and is_concerned(self._conduct, call.actions))
        return call.outcome == "rejected", concerned, call.actions[0].verb not in ("finish", "read")

    def _note(self, kind: Kind, source: str, at: datetime | None, *texts: str) -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= self._most_listed:
            source, action, cure, said = map(_short, (source, *texts))
            self._listed.append(
                ReplayedAction(
                    kind=kind, source=source, occurred_at=at, action=action, cure=cure, said=said
                )
            )


def _quoted(breach: Breach, command: str) -> str:
    """The part of the call that was stopped, which may lie far into a script."""
    action = breach.action
    return f"{action.summary}, by: {command}" if command and not action.words else action.summary


def _cure(breach: Breach) -> str:
    """That of a forbid check only repeats the check."""
    return " ".join(breach.cures) if breach.lacks else ""


def _short(text: str) -> str:
    whole = " ".join(excerpt(text, 10 * _LONGEST).split())
    return whole if len(whole) <= _LONGEST else f"{whole[: _LONGEST - 1]}…"
