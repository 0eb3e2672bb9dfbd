"""Evaluated diffs as versions of a pull request: which are its own, and where each belongs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from rulewheel.domain.corrections import DiffPair, FileChange
from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import ChangeEvaluated
from rulewheel.learning.splitting.diff_pairs import files_of
from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.sources.github.lines import hunks_between
from rulewheel_app.sources.github.timeline import PullRequestVersion, as_agents
from rulewheel_app.sources.history.hunks import Hunk, applied, split_lines

# The share of the words that a diff adds which the pull request must add too.
_SAME_WORK = 0.6
# A file's lines on the base branch, and as they were merged.
Sides = Callable[[str], tuple[Sequence[str], Sequence[str]]]


@dataclass(frozen=True)
class EvaluatedDiff:
    """It comes after `position` versions. Each file holds the two sides of the diff's hunks."""

    change: ChangeEvaluated
    at: datetime
    position: int
    on_a_commit: bool
    files: Mapping[str, FileChange]


def evaluations_of(
    events: Sequence[Event[ChangeEvaluated]],
    number: int,
    versions: Sequence[PullRequestVersion],
    sides_of: Sides,
) -> list[EvaluatedDiff]:
    commits, found = {version.commit for version in versions}, []
    for event in events:
        change, files = event.data, _files_in(event.data.diff)
        named = change.pr_number == number or change.commit in commits
        if files and (named or _is_same_work(files, sides_of)):
            position, on_a_commit = _position(event, versions), change.commit in commits
            found.append(EvaluatedDiff(change, event.time, position, on_a_commit, files))
    return sorted(found, key=lambda evaluation: (evaluation.position, evaluation.at))


def drafts_among(
    evaluations: list[EvaluatedDiff], versions: Sequence[PullRequestVersion]
) -> list[EvaluatedDiff]:
    """Those that show an agent's work. CI and commit hooks evaluate people's corrections too."""
    by_agents = [evaluation for evaluation in evaluations if evaluation.change.agent]
    if by_agents or any(version.writer is AuthorKind.AGENT for version in versions):
        return by_agents
    before_any_commit = [evaluation for evaluation in evaluations if not evaluation.position]
    return before_any_commit[-1:] or evaluations[:1]


def credited(
    versions: list[PullRequestVersion], drafts: Sequence[EvaluatedDiff]
) -> list[PullRequestVersion]:
    """If nothing else says whose commits they are, those that an agent evaluated are its own."""
    if any(version.writer is AuthorKind.AGENT for version in versions):
        return versions
    commits = {version.commit for version in versions}
    whole = (d for d in drafts if d.change.agent and d.on_a_commit and d.change.base not in commits)
    seen = max((draft.position for draft in whole), default=0)
    return [*map(as_agents, versions[:seen]), *versions[seen:]]


def patched(lines: Sequence[str], patch: FileChange) -> list[str] | None:
    """None unless it fits. It is placed by its context, as agents' line numbers are not sound."""
    old, new = split_lines(patch.before), split_lines(patch.after)
    if not old:  # a whole file, or added lines with nothing to place them by
        return new if 2 * len(set(lines) & set(new)) >= len(set(lines)) else None
    unshown = hunks_between(old, lines)
    if any(gap.removed for gap in unshown):
        return None

    def place(index: int) -> int:
        return index + sum(len(gap.added) for gap in unshown if gap.start <= index)

    hunks = []
    for hunk in hunks_between(old, new):
        start = place(hunk.start) if hunk.removed or not hunk.start else place(hunk.start - 1) + 1
        if tuple(lines[start : start + len(hunk.removed)]) != hunk.removed:
            return None
        hunks.append(Hunk(start, hunk.new_start, hunk.removed, hunk.added))
    return split_lines(applied(lines, hunks))


def _files_in(diff: str | None) -> dict[str, FileChange]:
    try:
        files = files_of(DiffPair(original_diff="", corrected_diff=diff or ""))
    except BadInputError:  # any producer may have sent it
        return {}
    return {file.path: file for file in files}


def _is_same_work(files: Mapping[str, FileChange], sides_of: Sides) -> bool:
    """Work is often evaluated before it is committed, or on a commit that is never pushed."""
    shared = total = 0
    for path, file in files.items():
        base, merged = sides_of(path)
        words = _added_words(split_lines(file.before) or base, split_lines(file.after))
        shared, total = shared + len(words & _added_words(base, merged)), total + len(words)
    return bool(total) and shared >= _SAME_WORK * total


def _added_words(old: Sequence[str], new: Sequence[str]) -> set[str]:
    added = "".join(line for hunk in hunks_between(old, new) for line in hunk.added)
    return set(re.findall(r"\w+", added))


def _position(event: Event[ChangeEvaluated], versions: Sequence[PullRequestVersion]) -> int:
    commits = [version.commit for version in versions]
    if event.data.commit in commits:
        return commits.index(event.data.commit) + 1
    if event.data.commit == versions[0].base:
        return 0
    return next((n for n, version in enumerate(versions) if version.at > event.time), len(versions))
