"""Turning a repository's commits into corrections."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Self

from rulewheel.domain.corrections import Correction, FileChange
from rulewheel.errors import WrongCallError
from rulewheel.events.attribution import Attribution
from rulewheel.ids import content_id
from rulewheel.syntax.embedded_code import is_notebook
from rulewheel.syntax.notebook import code_line_numbers
from rulewheel.text.decode import decode
from rulewheel_app.repo.checkout import as_name, git_top, repo_named_by, shown_path
from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.repo.git import (
    BlobReader,
    ChangedPath,
    GitRefusedError,
    Unread,
    git_line,
    resolve_commit,
)
from rulewheel_app.sources.history.blame import AgentLines
from rulewheel_app.sources.history.commits import ChangedFiles, Commit, read_log
from rulewheel_app.sources.history.files import skip_by_path, skip_by_text
from rulewheel_app.sources.history.git_attributes import Declared
from rulewheel_app.sources.history.hunks import Hunk, read_hunks, split_lines
from rulewheel_app.sources.history.partly_applied import partly_applied
from rulewheel_app.sources.history.selection import edits_agent_lines, is_small, without_cosmetics
from rulewheel_app.sources.history.skips import Skip
from rulewheel_app.sources.rows import Row

MAX_FILE_BYTES = 512 * 1024
MAX_FILES_PER_COMMIT = 100
MAX_HUNKS_PER_FILE = 100
_LAST_MOMENT = datetime(9000, 1, 1, tzinfo=UTC).timestamp()
_NAME_CHARS = 256


@dataclass(frozen=True)
class Mining:
    """`agents` are further texts that mark an agent in an author, a committer or a trailer."""

    all_authors: bool = False
    agents: tuple[str, ...] = ()
    window_days: int | None = None
    since: datetime | None = None
    revision: str = "HEAD"

    def __post_init__(self) -> None:
        if self.window_days is not None and not 1 <= self.window_days <= 36_500:
            raise WrongCallError("the window must be between 1 and 36500 days")


class GitHistory:
    """The history of the repository that holds `path`. Closing it ends its git process."""

    def __init__(self, path: Path, mining: Mining) -> None:
        self._mining = mining
        self._repo, self.name = _locate(path)
        tip = resolve_commit(self._repo, mining.revision)
        if tip is None and mining.revision != "HEAD":
            raise WrongCallError(f"{mining.revision!r} is not a commit of {self.name}")
        self._log = read_log(self._repo, tip, mining.agents) if tip else []
        self._changes = ChangedFiles(self._repo, self._log)
        self._blobs = BlobReader(self._repo, MAX_FILE_BYTES)
        since = mining.since.timestamp() if mining.since else float("-inf")
        self._recent = [commit for commit in self._log if commit.authored_at >= since]
        self.agent_commits = sum(commit.writer is AuthorKind.AGENT for commit in self._log)
        self.skipped: Counter[Skip] = Counter(
            Skip.MERGE if commit.is_merge else Skip.SHALLOW
            for commit in self._recent
            if commit.is_merge or commit.cut_off
        )

    def commits(self) -> list[Commit]:
        """Oldest first, without merges."""
        return [commit for commit in self._recent if not (commit.is_merge or commit.cut_off)]

    def corrections(self, commit: Commit) -> list[Row]:
        """One row a corrected file. Commits may be asked for in any order."""
        if not (self._mining.all_authors or self.agent_commits):
            return []
        if skip := self._skip_commit(commit):
            self.skipped[skip] += 1
            return []
        if not (self._mining.all_authors or self._agent_lines.any_before(commit)):
            return []
        changes = self._changes.with_renames(commit)
        if len(changes) > MAX_FILES_PER_COMMIT:
            self.skipped[Skip.HUGE] += 1
            return []
        outcomes = [self._mine(commit, c) for c in changes if c.old_blob != c.blob]
        self.skipped.update(outcome for outcome in outcomes if isinstance(outcome, Skip))
        return [each for each in outcomes if isinstance(each, Row)]

    def close(self) -> None:
        self._blobs.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _declared(self) -> Declared:
        return Declared.at(self._repo, self._log[-1].sha, self._blobs)

    @cached_property
    def _agent_lines(self) -> AgentLines:
        return AgentLines(self._repo, self._log, self._changes, self._declared.ignored_revisions)

    def _skip_commit(self, commit: Commit) -> Skip | None:
        if commit.writer is AuthorKind.BOT:
            return Skip.BOT
        if commit.writer is AuthorKind.AGENT and not self._mining.all_authors:
            return Skip.AGENT
        if commit.reverts:
            return Skip.REVERT
        if commit.sha in self._declared.ignored_revisions:
            return Skip.IGNORED_REVISION
        return None if 0 <= commit.authored_at < _LAST_MOMENT else Skip.BAD_DATE

    def _mine(self, commit: Commit, change: ChangedPath) -> Row | Skip:
        if change.old_blob is None or change.blob is None:
            return Skip.NEW_OR_DELETED
        if skip := skip_by_path(change.path, self._declared):
            return skip
        by_blame = not self._mining.all_authors
        if by_blame and not self._agent_lines.touched_before(commit, change.old_path):
            return Skip.NOT_AGENT_LINES
        if isinstance(before := self._lines(change.path, change.old_blob), Skip):
            return before
        if isinstance(after := self._lines(change.path, change.blob), Skip):
            return after
        hunks = read_hunks(self._repo, change.old_blob, change.blob, before, after)
        if is_notebook(change.path):  # running it again is no correction
            old, new = (code_line_numbers("".join(lines)) for lines in (before, after))
            hunks = [
                hunk
                for hunk in hunks
                if old.intersection(range(hunk.start, hunk.end))
                or new.intersection(range(hunk.new_start, hunk.new_start + len(hunk.added)))
            ]
        edits = without_cosmetics(hunks)
        if not edits:
            return Skip.COSMETIC
        if len(hunks) > MAX_HUNKS_PER_FILE:
            return Skip.LARGE_EDITS
        if isinstance(chosen := self._choose(commit, change.old_path, before, edits), Skip):
            return chosen
        corrected = partly_applied(change.path, before, hunks, chosen)
        fix = FileChange(
            path=shown_path(change.path),
            before="".join(before).replace("\r", "\n"),
            after=corrected.replace("\r", "\n"),
        )
        lines = self._agent_lines.before(commit, change.old_path) if by_blame else {}
        # An insertion is put down to the lines beside it.
        spans = (range(h.start, h.end) or (h.start - 1, h.end) for h in chosen)
        by = Attribution.shared_by(lines[n] for span in spans for n in span if n in lines)
        return self._row(commit, fix, by)

    def _choose(
        self, commit: Commit, path: str, before: list[str], edits: list[Hunk]
    ) -> list[Hunk] | Skip:
        if self._mining.all_authors:
            return [hunk for hunk in edits if before and is_small(hunk)] or Skip.LARGE_EDITS
        try:
            lines = self._agent_lines.before(commit, path)
        except GitRefusedError:  # blame needs each earlier version of the file
            return Skip.ABSENT
        return [h for h in edits if edits_agent_lines(h, before, lines)] or Skip.NOT_AGENT_LINES

    def _lines(self, path: str, blob: str) -> list[str] | Skip:
        data = self._blobs.read(blob, path)
        if isinstance(data, Unread):
            return Skip.ABSENT if data is Unread.ABSENT else Skip.OVERSIZED
        text = decode(data).replace("\r\n", "\n")
        # Git numbers lines by bytes, and in UTF-16 a letter may hold a line feed's.
        if text.count("\n") != data.count(b"\n"):
            return Skip.BINARY
        return skip_by_text(path, text) or split_lines(text)

    def _row(self, commit: Commit, change: FileChange, by: Attribution) -> Row:
        short, path = commit.sha[:12], shown_path(change.path)
        # The two modes may keep different hunks, so each has its own id.
        ids = [
            prefix + (path if len(prefix + path) <= _NAME_CHARS else content_id(path))
            for prefix in (f"{short}:", f"{short}-all:")
        ]
        own, twin = reversed(ids) if self._mining.all_authors else ids
        return Row(
            origin=f"{short}:{path}",
            id=own,
            twin_id=twin,
            occurred_at=datetime.fromtimestamp(commit.authored_at, UTC),
            correction=Correction(
                content=change,
                repo=self.name,
                author=as_name(commit.author) or None,
                occasion=commit.occasion,
                window_days=self._mining.window_days,
                **by.given(),
            ),
        )


def _locate(path: Path) -> tuple[Path, str]:
    """The folder that git's paths are relative to, and the repository's name."""
    try:
        shared = (path / git_line(path, "rev-parse", "--git-common-dir")).resolve()
    except GitRefusedError as error:
        raise WrongCallError(f"cannot read {path}: {error.cause}") from error
    in_work_tree = git_line(path, "rev-parse", "--is-inside-work-tree") == "true"
    top = git_top(path) if in_work_tree else git_line(path, "rev-parse", "--absolute-git-dir")
    return Path(top), repo_named_by(str(shared))
