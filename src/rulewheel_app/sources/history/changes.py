"""Which files each commit changed."""

from collections.abc import Sequence
from pathlib import Path

from rulewheel_app.repo.git import ChangedPath, GitRefusedError, parse_raw_diff, run_git
from rulewheel_app.sources.history.commits import Commit

_COMMITS_PER_CALL = 256
_RAW = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev")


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
