"""What a replay found, and how it is said."""

from datetime import datetime
from typing import Literal

from pydantic import Field, computed_field

from rulewheel.domain.values import Value
from rulewheel_app.terminal import counted

Kind = Literal["corrected", "missed", "other", "commit"]
_FEW_COMMITS = 3
_LABELS: dict[Kind, str] = {
    "corrected": "Stopped, and you corrected it",
    "missed": "Not stopped, though you corrected it",
    "other": "Stopped",
    "commit": "Stopped a commit",
}


class ReplayedAction(Value):
    """Redacted and short. `source` is a chat's file or a commit. `said` is the correction."""

    kind: Kind
    source: str
    occurred_at: datetime | None
    action: str
    cure: str = ""
    said: str = ""

    @property
    def caption(self) -> str:
        day = f"{self.occurred_at:%Y-%m-%d}, " if self.occurred_at else ""
        return f"{_LABELS[self.kind]} ({day}{self.source})"


class Replay(Value):
    """An action here is a tool call or the end of a turn."""

    corrected: int = Field(description="Actions that a person corrected, about this rule.")
    corrected_stopped: int
    others: int
    others_stopped: int
    commits: int
    commits_stopped: int
    chats: int
    chats_left_out: int = Field(description="Older chats, for which there was no time.")
    chats_withheld: bool = Field(description="The chats on a server are not for its callers.")
    listed: tuple[ReplayedAction, ...] = Field(description="The newest few of each kind.")

    @property
    def stops_most_commits(self) -> bool:
        """Then the check is wrong, or the project does not keep the rule."""
        return self.commits_stopped > max(_FEW_COMMITS, self.commits / 2)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        found = [f"{self._in_chats()}."] * bool(self.chats)
        if self.commits:
            commits = counted(self.commits, "commit")
            found += [f"It would have stopped {self.commits_stopped:,} of the last {commits}."]
        if self.stops_most_commits:
            found += ["That is most of them: the check may be too wide, or the rule not kept."]
        if not found:
            found = [
                "There was nothing to replay it on: no past chat, and no commit that it can judge."
            ]
        if self.chats_left_out:
            found += [f"There was no time for {counted(self.chats_left_out, 'older chat')}."]
        if self.chats_withheld:
            found += ["Chats are private, so `rulewheel proposals show` replays your own."]
        elif self.commits and not (self.chats or self.chats_left_out):
            found += ["There was no past chat to replay."]
        return " ".join(found)

    def _in_chats(self) -> str:
        start = f"In {counted(self.chats, 'past chat')}, it would have stopped"
        if not self.corrected:
            others = f"{self.others_stopped:,} of {counted(self.others, 'action')}"
            return f"{start} {others}. You corrected no action in words like this rule's"
        return (
            f"{start} {self.corrected_stopped:,} of the {counted(self.corrected, 'action')} that "
            f"you corrected, and {self.others_stopped:,} of {counted(self.others, 'other')}"
        )
