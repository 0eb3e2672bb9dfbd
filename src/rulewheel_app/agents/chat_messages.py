"""What every kind of transcript is read into."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, Protocol

from rulewheel.actions.passing_tests import shows_pass
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.hook_messages import ToolCall, text_in
from rulewheel_app.local.private_files import Json

# The person `rejected` it. One that was `blocked` never ran either, for any other reason.
Outcome = Literal["passed", "failed", "hidden", "running", "rejected", "blocked"]


@dataclass(frozen=True)
class ChatPrompt:
    """A message in the user's name, as the agent got it. A program may have written it.

    `turn` is the id that a hook was given. `row` stays the same where a fork repeats it.
    """

    line: int
    conversation: str
    text: str
    time: datetime | None
    turn: str | None = None
    row: str | None = None
    agent: str | None = None
    model: str | None = None  # the last to answer before it


@dataclass(frozen=True)
class Said:
    text: str


@dataclass(eq=False)
class Called:
    """A tool call, as a hook is sent it. What came of it is filled in as the chat is read on.

    `folder` and `branch` are where the agent was, if the chat says.
    """

    agent: HookedAgent
    call: ToolCall
    id: str = ""
    time: datetime | None = None
    folder: str = ""
    branch: str = ""
    by_subagent: bool = False
    outcome: Outcome = "passed"  # as in the hook, a call gets the credit unless the agent says
    creates: bool = False
    original: str | None = None  # the text of the file that it wrote
    shows_pass: bool = False

    def printed(self, output: str) -> None:
        """Only what a history needs is kept of it."""
        self.shows_pass = bool(self.call.command) and shows_pass(output)


def call_of(agent: HookedAgent, tool: str, given: Json) -> ToolCall:
    return agent.call_in({"tool_name": tool, "tool_input": given})


Message = ChatPrompt | Said | Called


class ChatRows(Protocol):
    """Reads the rows of one of an agent's JSON Lines files, in order."""

    def recognizes(self, row: Json) -> bool: ...

    def started_in(self, row: Json) -> str:
        """The chat's folder, if the row names it."""

    def read(self, line: int, row: Json) -> Iterator[Message]: ...


# The formats are undocumented and keep changing, so a field of another type counts as absent.
def object_at(row: Json, name: str) -> Json:
    return row[name] if isinstance(row.get(name), dict) else {}


def blocks_of(content: object) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [one for one in content if isinstance(one, dict)] if isinstance(content, list) else []


def text_of(content: object) -> str:
    return "\n\n".join(filter(None, (text_in(block, "text") for block in blocks_of(content))))


def time_of(written: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(written)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
