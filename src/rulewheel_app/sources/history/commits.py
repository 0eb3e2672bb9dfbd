"""The commits of a history, and which files each changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rulewheel.events.attribution import Attribution
from rulewheel.ids import content_id
from rulewheel_app.repo.commit_authors import AuthorKind, credit_of, writer_of
from rulewheel_app.repo.git import ChangedPath, GitRefusedError, git_line, parse_raw_diff, run_git

_FIELDS = ("%H", "%P", "%an", "%ae", "%at", "%cn <%ce>", "%B")
_REVERT = re.compile(r"\A(?:revert(?:s|ed)?\b|reapply \")|^This reverts commit \w{7}", re.I | re.M)
_COMMITS_PER_CALL = 256
_RAW = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev")


@dataclass(frozen=True, slots=True)
class Commit:
    """`position` is its place in the log, always after its ancestors'.

    `occasion` survives a cherry-pick or a rebase. A `cut_off` commit lost its parents to a
    shallow clone, and so seems to have written every file.
    """

    sha: str
    position: int
    parents: tuple[str, ...]
    author: str
    authored_at: int
    occasion: str
    writer: AuthorKind
    reverts: bool
    cut_off: bool
    credit: Attribution

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def read_log(repo: Path, tip: str, agent_marks: Sequence[str]) -> list[Commit]:
    """Oldest first, merges included."""
    shallow = git_line(repo, "rev-parse", "--is-shallow-repository") == "true"
    layout = "--format=" + "".join(f"%x00{field}" for field in _FIELDS) + "%x00"
    output = run_git(repo, "rev-list", "--author-date-order", "--reverse", layout, tip, "--")
    fields = output.decode(errors="replace").split("\0")
    log: list[Commit] = []
    for start in range(1, len(fields), len(_FIELDS) + 1):
        sha, parents, name, address, time, committer, message = fields[start : start + len(_FIELDS)]
        signed = f"{name} <{address}>", committer, message
        writer = writer_of(*signed, agent_marks)
        log.append(
            Commit(
                sha=sha,
                position=len(log),
                parents=tuple(parents.split()),
                author=name or address,
                authored_at=int(time) if time.isdecimal() else -1,
                occasion=content_id(address.lower(), time, message.strip().partition("\n")[0]),
                writer=writer,
                reverts=bool(_REVERT.search(message)),
                cut_off=shallow and not parents,
                credit=Attribution(*credit_of(*signed) if writer is AuthorKind.AGENT else ()),
            )
        )
    return log


class ChangedFiles:
    """Reads ahead, since commits are mostly asked for in order."""

    def __init__(self, repo: Path, log: Sequence[Commit]) -> None:
        self._repo = repo
        self._log = log
        self._ahead: dict[str, list[ChangedPath]] = {}

    def of(self, commit: Commit) -> list[ChangedPath]:
        """A rename shows as a deletion and an addition: this reads no file's content."""
        if commit.sha not in self._ahead:
            batch = self._log[commit.position : commit.position + _COMMITS_PER_CALL]
            shas = "".join(f"{each.sha}\n" for each in batch).encode()
            output = run_git(self._repo, *_RAW, "--root", "--no-renames", "--stdin", stdin=shas)
            self._ahead = {each.sha: [] for each in batch}
            current: list[ChangedPath] = []
            for entry in parse_raw_diff(output):
                if isinstance(entry, str):
                    current = self._ahead[entry]
                else:
                    current.append(entry)
        return self._ahead[commit.sha]

    def with_renames(self, commit: Commit) -> list[ChangedPath]:
        changes = self.of(commit)
        if not {"A", "D"} <= {change.status for change in changes}:
            return changes
        try:
            output = run_git(self._repo, *_RAW, "-M", commit.parents[0], commit.sha)
        except GitRefusedError:
            # Some content is absent from this clone. Exact renames are found without it.
            output = run_git(self._repo, *_RAW, "-M100%", commit.parents[0], commit.sha)
        return [entry for entry in parse_raw_diff(output) if isinstance(entry, ChangedPath)]
