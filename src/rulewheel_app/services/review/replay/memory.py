"""Proposals' replays, kept for a while so that a page does not wait for them on every load."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock

from rulewheel.domain.proposals import AnalysisType, Proposal, Status
from rulewheel.domain.rules import RuleContent
from rulewheel.publication.offer import offered
from rulewheel_app.services.review.replay.past import Past, outline_of_past, past_of
from rulewheel_app.services.review.replay.replay_checks import can_replay, replay
from rulewheel_app.services.review.replay.results import Replay
from rulewheel_app.services.workspace import Workspace

# A new chat or commit shows at once. What is added to a chat shows after this.
_SECONDS_KEPT = 600


@dataclass
class _Kept:
    outline: object
    until: float
    chats: Past | None = None
    replays: dict[str, Replay] = field(default_factory=dict)


class ReplayMemory:
    """One that `lasts` longer than a command notices when the past has changed."""

    def __init__(self, lasts: bool = False) -> None:
        self._lasts, self._lock = lasts, Lock()
        self._kept: dict[tuple[str, bool], _Kept] = {}

    def replays_of(self, workspace: Workspace, proposals: Sequence[Proposal]) -> dict[str, Replay]:
        contents = {
            one.id: offered(one).draft.content
            for one in proposals
            if one.status is Status.PENDING
            and one.draft.analysis_type is not AnalysisType.RETIRE_RULE
            and can_replay(one.draft.content.check)
        }
        if not contents:
            return {}
        with self._lock:
            kept = self._still_true(workspace)
            if new := {k: c for c in contents.values() if (k := _key(c)) not in kept.replays}:
                with past_of(workspace, earlier=kept.chats) as past:
                    kept.replays |= zip(new, replay(list(new.values()), past), strict=True)
                    kept.chats = Past(past.chats, unread=past.unread)
            return {id_: kept.replays[_key(content)] for id_, content in contents.items()}

    def _still_true(self, workspace: Workspace) -> _Kept:
        now, outline = time.monotonic(), self._lasts and outline_of_past(workspace)
        self._kept = {whose: one for whose, one in self._kept.items() if now < one.until}
        kept = self._kept.get(whose := (workspace.project, workspace.owns_chats))
        if kept is None or kept.outline != outline:
            kept = self._kept[whose] = _Kept(outline, now + _SECONDS_KEPT)
        return kept


def _key(content: RuleContent) -> str:
    return content.model_dump_json(include={"statement", "scope", "check"})
