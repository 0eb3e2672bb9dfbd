"""One file of a pull request, as it stood each time that it changed hands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.repo.git import Unread
from rulewheel_app.sources.github.code import code_lines
from rulewheel_app.sources.github.comments import ReviewNote
from rulewheel_app.sources.github.evaluated import EvaluatedDiff, patched
from rulewheel_app.sources.github.lines import hunks_between
from rulewheel_app.sources.github.remote import Remote
from rulewheel_app.sources.github.timeline import PullRequestVersion


class UnreadableError(Exception):
    """Some version of the file is too large, or is not code."""


@dataclass(frozen=True)
class Stage:
    """`begun` is the first version that led to it. `drafted` are lines that an evaluation adds."""

    begun: PullRequestVersion
    lines: Sequence[str]
    base: Sequence[str]
    notes: Sequence[ReviewNote] = ()
    drafted: frozenset[int] = frozenset()


@dataclass(frozen=True)
class TrackedFile:
    """`names` are those that it has had, the newest first."""

    remote: Remote
    names: tuple[str, ...]

    def content(self, commit: str) -> bytes | None:
        for name in self.names:
            data = self.remote.content(commit, name)
            if data is Unread.TOO_LARGE:
                raise UnreadableError
            if isinstance(data, bytes):
                return data
        return None

    def lines(self, commit: str) -> list[str]:
        lines = code_lines(self.names[0], self.content(commit) or b"")
        if lines is None:
            raise UnreadableError
        return lines

    def is_changed_by(self, version: PullRequestVersion) -> bool:
        files = (file for commit in version.changed_by for file in self.remote.files_of(commit))
        return any(file.filename in self.names for file in files)

    def stages(
        self,
        versions: Sequence[PullRequestVersion],
        drafts: Sequence[EvaluatedDiff],
        notes: Sequence[ReviewNote],
    ) -> list[Stage]:
        """One writer's commits in a row are one stage, unless a review came between them."""
        steps: list[tuple[PullRequestVersion, PullRequestVersion, list[ReviewNote]] | Stage] = []
        for position, version in enumerate([*versions, None]):
            for draft in (draft for draft in drafts if draft.position == position):
                steps += filter(None, [self._evaluated(draft, versions)])
            if version is None:
                break
            said = [n for n in notes if n.commit == version.commit and n.path in self.names]
            if said or self.is_changed_by(version):
                last = steps[-1] if steps else None
                if isinstance(last, tuple) and last[0].writer is version.writer and not last[2]:
                    steps[-1] = last[0], version, said
                else:
                    steps.append((version, version, said))
        if steps and isinstance(steps[-1], Stage) and not drafts[-1].on_a_commit:
            # Only the clocks put it last, and what was merged is later whatever they say.
            steps.append((versions[-1], versions[-1], []))
        return [step if isinstance(step, Stage) else self._committed(*step) for step in steps]

    def _committed(
        self, first: PullRequestVersion, last: PullRequestVersion, notes: list[ReviewNote]
    ) -> Stage:
        return Stage(first, self.lines(last.commit), self.lines(last.base), notes)

    def _evaluated(
        self, draft: EvaluatedDiff, versions: Sequence[PullRequestVersion]
    ) -> Stage | None:
        patch = next(filter(None, map(draft.files.get, self.names)), None)
        if patch is None:
            return None
        near = versions[max(0, draft.position - 1)]
        bases = {version.commit: version.base for version in versions}
        # Its own base may be a commit that was never pushed.
        for commit in dict.fromkeys(filter(None, (draft.change.base, near.base, near.commit))):
            start = self.lines(commit)
            if (lines := patched(start, patch)) is not None:
                hunks = hunks_between(start, lines)
                added = (h.new_start + n for h in hunks for n in range(len(h.added)))
                begun = replace(near, writer=AuthorKind.AGENT, at=draft.at)
                base = self.lines(bases.get(commit, commit))
                return Stage(begun, lines, base, drafted=frozenset(added))
        return None
