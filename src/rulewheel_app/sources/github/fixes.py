"""What people fixed in one file of a pull request, or had fixed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulewheel.domain.corrections import FileChange
from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.sources.github.comments import ReviewNote
from rulewheel_app.sources.github.lines import TracedLine, followed, hunks_between, rebased, texts
from rulewheel_app.sources.github.stages import Stage
from rulewheel_app.sources.github.timeline import PullRequestVersion
from rulewheel_app.sources.history.commit_corrections import MAX_HUNKS_PER_FILE
from rulewheel_app.sources.history.hunks import Hunk
from rulewheel_app.sources.history.partly_applied import partly_applied
from rulewheel_app.sources.history.selection import edits_agent_lines, without_cosmetics

# GitHub shows a comment under its line and the three before, and reviewers mean any of them.
_REACH = 3
# A longer hunk is a rewrite that happens to cover the comment's line.
_ANSWER_LINES = 20
_BY_AGENT = {AuthorKind.AGENT: True, AuthorKind.PERSON: False}


@dataclass(frozen=True)
class FixedLines:
    """`notes` are the comments that led to it."""

    change: FileChange
    version: PullRequestVersion
    notes: tuple[ReviewNote, ...]


def fixes_in(path: str, stages: Sequence[Stage]) -> Iterator[FixedLines]:
    if not stages:
        return
    base, merged = stages[0].base, "".join(stages[-1].lines)
    lines = [TracedLine(text) for text in base]
    waiting: dict[str, ReviewNote] = {}
    for stage in stages:
        if stage.base != base:
            lines, base = rebased(lines, base, stage.base, stage.lines), stage.base
        before, writer = texts(lines), stage.begun.writer
        hunks = hunks_between(before, stage.lines)
        if writer in _BY_AGENT and stage.lines and merged and len(hunks) <= MAX_HUNKS_PER_FILE:
            edits = [hunk for hunk in without_cosmetics(hunks) if not _undone(hunk, merged)]
            for notes, chosen in _chosen(
                lines, edits, waiting, writer is AuthorKind.PERSON
            ).items():
                after = partly_applied(path, before, hunks, chosen)
                change = FileChange(path=path, before="".join(before), after=after)
                waiting = {key: note for key, note in waiting.items() if note not in notes}
                yield FixedLines(change, stage.begun, notes)
        lines = _marked(followed(lines, hunks, _BY_AGENT.get(writer) if writer else None), stage)
        waiting |= {note.key: note for note in stage.notes}


def _chosen(
    lines: Sequence[TracedLine],
    edits: Sequence[Hunk],
    waiting: dict[str, ReviewNote],
    by_person: bool,
) -> dict[tuple[ReviewNote, ...], list[Hunk]]:
    """By the comments that they answer. An agent's edit is a correction only as an answer."""
    answering: defaultdict[Hunk, list[ReviewNote]] = defaultdict(list)
    for note in waiting.values():
        for hunk in _answers(note, lines, edits):
            answering[hunk].append(note)
    before, agents = texts(lines), {n for n, line in enumerate(lines) if line.by_agent}
    chosen: defaultdict[tuple[ReviewNote, ...], list[Hunk]] = defaultdict(list)
    for hunk in edits:
        if answering[hunk] or (by_person and edits_agent_lines(hunk, before, agents)):
            chosen[tuple(answering[hunk])].append(hunk)
    return chosen


def _answers(note: ReviewNote, lines: Sequence[TracedLine], edits: Sequence[Hunk]) -> list[Hunk]:
    """The edits on its lines, or else the nearest, if it plainly asked for something."""
    places = [n for n, line in enumerate(lines) if note.key in line.comments]
    distances = {
        hunk: min(max(hunk.start - place, place - hunk.end + 1, 0) for place in places)
        for hunk in edits
        if places and max(len(hunk.removed), len(hunk.added)) <= _ANSWER_LINES + len(places)
    }
    nearest = min(distances.values(), default=0)
    if note.suggests or note.asks:  # lines that are only added lie beside it
        return [h for h, far in distances.items() if far == nearest and far <= (not h.removed)]
    return [hunk for hunk, far in distances.items() if far == nearest <= _REACH]


def _undone(hunk: Hunk, merged: str) -> bool:
    removed, added = "".join(hunk.removed), "".join(hunk.added)
    return bool(added) and added not in merged and bool(removed) and removed in merged


def _marked(lines: list[TracedLine], stage: Stage) -> list[TracedLine]:
    for number in stage.drafted:
        lines[number] = replace(lines[number], by_agent=True)
    for note in stage.notes:
        for number in range(len(lines))[note.lines.start : note.lines.stop]:
            lines[number] = replace(lines[number], comments=lines[number].comments | {note.key})
    return lines
