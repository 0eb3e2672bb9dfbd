"""An action: one thing that an agent is about to do, or has done."""

from __future__ import annotations

from rulewheel.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Literal

    OnFiles = Literal["write", "delete", "read"]
    InGit = Literal["stage", "commit", "branch", "pull_request"]
    Verb = Literal["run", "tool", "finish"] | OnFiles | InGit
    # `hidden` is a command whose exit status was not the call's, or a look at part of a file.
    Result = Literal["passed", "failed", "hidden", "running"]


class Sides(Record):
    """A file before and after a write. Unless `whole`, they are only the parts that differ."""

    old: str
    new: str
    whole: bool


class Action(Record):
    """A move is a deletion and a write. A shell command is also all that it plainly does."""

    verb: Verb
    # The top of its worktree. Empty outside the project, where paths start with `/` or `~`.
    tree: str = ""
    # From that top: its file, or else the folder that it runs in. A folder ends in a slash.
    path: str = ""
    words: Sequence[str] = ()  # of a command, without their quotes
    piped_to: Sequence[Sequence[str]] = ()
    creates: bool = False
    origin: str = ""  # the file or folder that a write copies, or `moves`
    moves: bool = False
    ignored: bool = False  # by git, so it is no change to the project
    # Those that are known of `message`, `title`, `body`, `base`, `name` and `on_branch`.
    texts: Mapping[str, str] | None = None
    # These may cost a read or a call of git, so they wait until a rule asks.
    sides: Callable[[], Sides] | None = None
    paths: Callable[[], Sequence[str]] | None = None

    # Within its call: it runs only once `after` has succeeded, and the call's status `tells` its.
    after: Action | None = None
    tells: bool = True

    # In a history. That keeps no text, only the `marks` of the patterns that the text matched.
    at: float = 0
    until: float = 0  # when its call ended, which for one in the background may be much later
    turn: int = 0
    result: Result = "passed"
    marks: Sequence[str] | None = None

    @property
    def summary(self) -> str:
        """For a person, in a line."""
        if self.words:
            return " ".join(" ".join(self.words).replace("\0", "").split())
        if self.verb == "tool":
            return f"call {(self.texts or {}).get('name', '')}"
        return self.verb if self.verb == "finish" else f"{self.verb} {self.path}"
