"""Which lines of a file an agent wrote."""

import os
import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulewheel.events.attribution import Attribution
from rulewheel.text.unified_diff import unquoted_path
from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.repo.git import run_git
from rulewheel_app.sources.history.commits import ChangedFiles, Commit

_RUN = re.compile(
    rb"^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n((?:.*\n)*?)filename (.*)\n", re.MULTILINE
)

_Version = tuple[int, str]  # a commit's position, and a path in it


@dataclass(frozen=True)
class _Run:
    """Lines that blame traced to one commit. At a `boundary` it stopped looking."""

    source: _Version
    source_start: int
    start: int
    length: int
    boundary: bool


class AgentLines:
    """Blames each file back only to the last version it was blamed at, and reuses that answer.

    So a file's history is walked once however often it is edited, and the answers are those of
    a full blame in whatever order they are asked for. A set of lines is an integer with one
    bit a line, small enough to keep for every version.
    """

    def __init__(
        self, repo: Path, log: Sequence[Commit], changes: ChangedFiles, ignored: Collection[str]
    ) -> None:
        self._repo = repo
        self._log = log
        self._positions = {commit.sha: commit.position for commit in log}
        self._ignored = sorted(self._positions[sha] for sha in ignored if sha in self._positions)
        self._by_agents = {
            commit.position
            for commit in log
            if commit.writer is AuthorKind.AGENT
            and not (commit.cut_off or commit.is_merge or commit.reverts or commit.sha in ignored)
        }
        self._first_agent = min(self._by_agents, default=len(log))
        self._first_touch = self._first_touches(changes)
        self._known: dict[_Version, dict[Attribution, int]] = {}
        self._blamed_at: defaultdict[str, list[int]] = defaultdict(list)

    def any_before(self, commit: Commit) -> bool:
        return self._first_agent < commit.position

    def touched_before(self, commit: Commit, path: str) -> bool:
        return self._first_touch.get(path, len(self._log)) < commit.position

    def before(self, commit: Commit, path: str) -> dict[int, Attribution]:
        """The agents' lines, counted from 0, as the commit found the file, and whose each is."""
        wanted = (self._positions[commit.parents[0]], path)
        waiting: list[tuple[_Version, list[_Run] | None]] = [(wanted, None)]
        while waiting:
            version, runs = waiting.pop()
            if runs is not None:
                self._known[version] = self._agent_bits(runs)
                insort(self._blamed_at[version[1]], version[0])
            elif version not in self._known and self._may_hold_agent_lines(version):
                runs = self._blame(version)
                waiting.append((version, runs))
                waiting += [(source, None) for source in {r.source for r in runs if r.boundary}]
        return {
            line: credit
            for credit, bits in self._known.get(wanted, {}).items()
            for line, bit in enumerate(f"{bits:b}"[::-1])
            if bit == "1"
        }

    def _first_touches(self, changes: ChangedFiles) -> dict[str, int]:
        """For each path, the position of the first agent's commit to it, under any name."""
        first: dict[str, int] = {}
        moving = []
        for commit in self._log[self._first_agent :]:
            changed = changes.of(commit)
            if commit.position in self._by_agents:
                for change in changed:
                    first.setdefault(change.path, commit.position)
            if deleted := [change.path for change in changed if change.status == "D"]:
                moving.append((commit, deleted))
        # Afterwards, since one branch may rename a file before an agent edits it on another.
        for commit, deleted in moving:
            if any(path in first for path in deleted):
                for change in changes.with_renames(commit):
                    if (touch := first.get(change.old_path)) is not None:
                        first[change.path] = min(touch, first.get(change.path, touch))
        return first

    def _may_hold_agent_lines(self, version: _Version) -> bool:
        position, path = version
        return self._first_touch.get(path, len(self._log)) <= position

    def _agent_bits(self, runs: Sequence[_Run]) -> dict[Attribution, int]:
        lines: defaultdict[Attribution, int] = defaultdict(int)
        for run in runs:
            every = (1 << run.length) - 1
            if run.boundary:
                for credit, bits in self._known.get(run.source, {}).items():
                    lines[credit] |= (bits >> run.source_start & every) << run.start
            elif run.source[0] in self._by_agents:
                lines[self._log[run.source[0]].credit] |= every << run.start
        return {credit: bits for credit, bits in lines.items() if bits}

    def _blame(self, version: _Version) -> list[_Run]:
        position, path = version
        blamed = self._blamed_at[path]
        index = bisect_left(blamed, position)
        floor = blamed[index - 1] if index else self._first_touch[path] - 1
        revisions = [self._log[position].sha]
        if floor >= 0:
            revisions.append(f"^{self._log[floor].sha}")
        ignored = [f"--ignore-rev={self._log[p].sha}" for p in self._ignored if p <= position]
        output = run_git(
            self._repo, "blame", "--incremental", "--root", "-w", *ignored, *revisions, "--", path
        )
        runs, boundaries = [], set()
        for sha, source_start, start, length, details, name in _RUN.findall(output):
            if b"\nboundary\n" in details:  # a commit's details come with its first run only
                boundaries.add(sha)
            source = (self._positions[sha.decode()], os.fsdecode(unquoted_path(name)))
            runs.append(
                _Run(source, int(source_start) - 1, int(start) - 1, int(length), sha in boundaries)
            )
        return runs
