"""Which pending proposals are most worth a person's look."""

from collections.abc import Sequence

from rulewheel.domain.proposals import Proposal
from rulewheel.publication.offer import offered
from rulewheel_app.services.review.briefs import briefs_named
from rulewheel_app.services.review.previews import Preview, previews_of
from rulewheel_app.services.review.read_proposals import pending_proposals
from rulewheel_app.services.review.replay.memory import ReplayMemory
from rulewheel_app.services.review.replay.results import Replay
from rulewheel_app.services.workspace import Workspace

AT_A_TIME = 10
_MOST_REPLAYED = 60
_MOST_THAT_COUNT = 3


class Ranking:
    """The past is replayed once, for the order and for the previews."""

    def __init__(self, workspace: Workspace, memory: ReplayMemory | None = None) -> None:
        self._workspace, self._memory = workspace, memory or ReplayMemory()
        pending = sorted(pending_proposals(workspace), key=lambda p: (-_worth(p), _line_of(p)))
        replays = self._memory.replays_of(workspace, pending[:_MOST_REPLAYED])
        self.proposals = sorted(pending, key=lambda p: _worth(p, replays.get(p.id)), reverse=True)

    def previews(self, proposals: Sequence[Proposal]) -> list[Preview]:
        briefs = briefs_named(self._workspace, [one.id for one in proposals], gone_too=True)
        return previews_of(self._workspace, briefs, self._memory)

    def rows(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Enough to list them, and too little to approve one."""
        return [offered(one) for one in proposals]


def _line_of(proposal: Proposal) -> list[tuple[str, int]]:
    """Of equal worth, an instruction file's come in its own order."""
    return [(one.path, one.line) for one in proposal.draft.content.written_in[:1]]


def _worth(proposal: Proposal, replay: Replay | None = None) -> float:
    """How often it was said, whether it can be enforced, and whether agents really break it."""
    content = proposal.draft.content
    # A line of an instruction file has cost nobody a correction yet.
    worth = proposal.evidence_count - len(content.written_in) / 2 + 2 * content.check.runs
    if replay:
        worth += min(replay.corrected_stopped, _MOST_THAT_COUNT)
        is_broken = bool(replay.others_stopped or replay.commits_stopped)
        worth += -1 if replay.stops_most_commits else is_broken
    return worth
