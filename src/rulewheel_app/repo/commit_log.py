"""What git knows of who committed a file, and of what it put aside. Without git, nothing."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel_app.repo.commit_authors import AuthorKind, writer_of
from rulewheel_app.repo.git import BlobReader, run_git

_FORMAT = "--format=" + "%x1f".join(("%H", "%ct", "%gd", "%gs", "%an <%ae>", "%cn <%ce>", "%B"))
_MOST_MOVES = 1000
_MOST_VERSIONS = 30
_COMMITTING = ("commit:", "commit (amend", "commit (initial", "revert:")


@dataclass(frozen=True)
class LoggedCommit:
    """For an entry in the log of HEAD's moves, `mark` names it, and `action` is what git did."""

    id: str
    time: int
    mark: str
    action: str
    by_person: bool
    stays: bool = False  # a checkout that leaves HEAD on its commit

    @property
    def was_made_here(self) -> bool:
        return self.action.startswith(_COMMITTING)


class CommitLog:
    """Of one worktree. `agents` are the commits that an agent was seen to make.

    `marks` are further texts that betray one.
    """

    def __init__(self, top: str, agents: Collection[str] = (), marks: Sequence[str] = ()) -> None:
        self._top = Path(top)
        self._agents = agents
        self._marks = marks
        self._paths: dict[str, set[str]] = {}

    @cached_property
    def now(self) -> str:
        """The mark of HEAD's last move."""
        return "".join(move.mark for move in self.last_moves(1))

    def last_moves(self, count: int) -> list[LoggedCommit]:
        return self._log("--walk-reflogs", f"-{count}", "HEAD", "--")

    def moves_since(self, mark: str) -> list[LoggedCommit]:
        """The oldest first. None, once git has forgotten the mark."""
        if mark == self.now:
            return []
        later = list(takewhile(lambda move: move.mark != mark, self._moves))
        return [] if mark and len(later) == len(self._moves) else later[::-1]

    def persons_commits(self, mark: str, path: str) -> list[LoggedCommit]:
        """Those that a person has made here since, and that change the file."""
        made = (move for move in self.moves_since(mark) if move.was_made_here and move.by_person)
        return [commit for commit in made if path in self._changed_by(commit.id)]

    def versions(self, path: str) -> list[LoggedCommit]:
        """The last commits of this branch that changed the file, the newest first."""
        return self._log(f"-{_MOST_VERSIONS}", "HEAD", "--", path)

    def text(self, revision: str, path: str) -> str:
        """Empty where there is no such file, or it is not text."""
        from rulewheel_app.repo.text_files import plain_text

        with (
            suppress(RulewheelError),
            closing(BlobReader(self._top, MAX_CHECKED_FILE_BYTES)) as git,
        ):
            data = git.read(f"{revision}:{path}", path) if path.isprintable() else None
            if isinstance(data, bytes):
                return plain_text(data) or ""
        return ""

    def stashed(self, path: str) -> list[str]:
        """The file's text in each stash that holds a change to it."""
        return [
            text
            for stash in self._stashes
            if (text := self.text(stash, path) or self.text(f"{stash}^3", path))
            and text != self.text(f"{stash}^", path)
        ]

    def is_as_git_left_it(self, path: str) -> bool:
        """Checked out, restored or committed, and not written since."""
        noted = re.search(r"mtime: (\d+):(\d+)", self._git("ls-files", "--debug", "--", path))
        with suppress(OSError):
            seconds, nanoseconds = divmod((self._top / path).stat().st_mtime_ns, 10**9)
            if noted and int(noted[1]) == seconds and int(noted[2]) in (0, nanoseconds):
                return not self._git("diff-index", "--cached", "--name-only", "HEAD", "--", path)
        return False

    @cached_property
    def _moves(self) -> list[LoggedCommit]:
        moves = self.last_moves(_MOST_MOVES)
        return [
            replace(move, stays=move.action.startswith("checkout") and move.id == earlier.id)
            for move, earlier in zip(moves, moves[1:] + moves[-1:], strict=True)
        ]

    @cached_property
    def _stashes(self) -> list[str]:
        return self._git("log", "--walk-reflogs", "--format=%H", "refs/stash", "--").split()

    def _changed_by(self, commit: str) -> set[str]:
        if commit not in self._paths:
            names = self._git(
                "diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit
            )
            self._paths[commit] = set(names.split("\0"))
        return self._paths[commit]

    def _log(self, *arguments: str) -> list[LoggedCommit]:
        commits = []
        for entry in filter(
            None, self._git("log", "-z", "--date=unix", _FORMAT, *arguments).split("\0")
        ):
            id_, time, when, action, author, committer, message = entry.split("\x1f", 6)
            writer = writer_of(author, committer, message, self._marks)
            by_person = writer is AuthorKind.PERSON and id_ not in self._agents
            # Without the commit's subject, which may be private.
            mark = f"{id_} {when} {action.partition(':')[0].partition(' ')[0]}"
            commits.append(LoggedCommit(id_, int(time or 0), mark, action, by_person))
        return commits

    def _git(self, *arguments: str) -> str:
        with suppress(RulewheelError):
            return os.fsdecode(run_git(self._top, *arguments))
        return ""
