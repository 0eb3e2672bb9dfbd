"""Turning a merged pull request into rows. Their ids are the same however it came to be read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property
from itertools import islice

from rulewheel.domain.corrections import Correction, Remark
from rulewheel.events.attribution import Attribution
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import ChangeEvaluated
from rulewheel.ids import content_id
from rulewheel.language.detector.score import Detection
from rulewheel.limits import MAX_SPOKEN_CHARS
from rulewheel.text.decode import decode
from rulewheel.text.redaction import redact
from rulewheel_app.repo.checkout import as_name
from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.sources.github.api_shapes import Comment, Pull
from rulewheel_app.sources.github.code import may_be_code
from rulewheel_app.sources.github.comments import ReviewNote, notes_of
from rulewheel_app.sources.github.evaluated import (
    EvaluatedDiff,
    credited,
    drafts_among,
    evaluations_of,
)
from rulewheel_app.sources.github.fixes import FixedLines, fixes_in
from rulewheel_app.sources.github.remote import Remote
from rulewheel_app.sources.github.stages import TrackedFile, UnreadableError
from rulewheel_app.sources.github.timeline import PullRequestTimeline, PullRequestVersion
from rulewheel_app.sources.rows import Row

_MOST_FILES = 300
_MOST_EVALUATIONS = 20
_LONGEST_ID = 256


class MergedPull:
    """`marks` are further texts that betray an agent."""

    def __init__(self, remote: Remote, pull: Pull, marks: Sequence[str]) -> None:
        self._remote = remote
        self._pull = pull
        self._marks = marks
        self._notes = self._before_the_merge("line", remote.line_comments(pull.number))
        reviewed = [note.commit for note in self._notes if note.commit]
        pushes = remote.force_pushes(pull.number)
        self.versions = PullRequestTimeline(remote, pull, marks).versions(pushes, reviewed)

    def own_evaluations(self, events: Sequence[Event[ChangeEvaluated]]) -> list[EvaluatedDiff]:
        return evaluations_of(events, self._pull.number, self.versions, cache(self._sides_of))

    def corrections(
        self, evaluations: list[EvaluatedDiff], detect: Callable[[str], Detection]
    ) -> Iterator[Row]:
        """They are put down to an agent where only one worked on the pull request."""
        named = [version.credit for version in self.versions if version.credit]
        seen = [Attribution(one.change.agent) for one in evaluations if one.change.agent]
        by = Attribution.shared_by(named or seen)
        for row in self._rows(evaluations, detect):
            yield replace(row, correction=by.on(row.correction))

    def _rows(
        self, evaluations: list[EvaluatedDiff], detect: Callable[[str], Detection]
    ) -> Iterator[Row]:
        drafts = drafts_among(evaluations, self.versions)
        versions = credited(self.versions, drafts)
        has_agent = bool(drafts) or any(version.writer is AuthorKind.AGENT for version in versions)
        answers: dict[str, FixedLines] = {}
        files = self._worth_reading(versions, drafts) if has_agent or self._notes else ()
        for file in islice(files, _MOST_FILES):
            saw = [e.change.evaluation_id for e in evaluations if e.files.keys() & file.names]
            with suppress(UnreadableError):
                for fix in fixes_in(file.names[0], file.stages(versions, drafts, self._notes)):
                    answers |= {note.key: fix for note in fix.notes}
                    yield fix_row(self._pull, fix, saw)
        for note in [*self._notes, *(self._general_notes() if has_agent else ())]:
            answer = answers.get(note.key)
            if (answer or (has_agent and not note.suggests)) and note.by_team and not note.asks:
                detection = detect(note.words)
                # Most comments on lines find fault. The change is their evidence, if one came.
                if detection.correction and (detection.standing or not note.path):
                    yield remark_row(self._pull, note, detection, answer)

    def merged_texts(self, paths: Collection[str]) -> dict[str, tuple[str | None, str]]:
        """Each as the base branch had it, and as it was merged."""
        head, texts = self.versions[-1], {}
        for path in paths:
            with suppress(UnreadableError):
                if (file := self.files.get(path)) and (merged := file.content(head.commit)):
                    base = file.content(head.base)
                    texts[path] = (None if base is None else decode(base), decode(merged))
        return texts

    def earlier_texts(self, path: str) -> Iterator[str]:
        """As the base branch had it, and each version that changed it."""
        file = self.files[path]
        commits = [version.commit for version in self.versions if file.is_changed_by(version)]
        for commit in (self.versions[-1].base, *commits):
            with suppress(UnreadableError):
                yield decode(file.content(commit) or b"")

    @cached_property
    def files(self) -> dict[str, TrackedFile]:
        """Those that any version changes, by their last names."""
        names: dict[str, tuple[str, ...]] = {}
        for commit in dict.fromkeys(c for version in self.versions for c in version.changed_by):
            for file in self._remote.files_of(commit):
                former = file.previous_filename if file.status == "renamed" else None
                earlier = names.pop(former, (former,)) if former else ()
                known = names.get(file.filename, (file.filename,))
                names[file.filename] = tuple(dict.fromkeys((*known, *earlier)))
        return {path: TrackedFile(self._remote, each) for path, each in sorted(names.items())}

    def _worth_reading(
        self, versions: Sequence[PullRequestVersion], drafts: Sequence[EvaluatedDiff]
    ) -> Iterator[TrackedFile]:
        named = {note.path for note in self._notes} | {p for draft in drafts for p in draft.files}
        for path, file in self.files.items():
            writers = {version.writer for version in versions if file.is_changed_by(version)}
            shared = {AuthorKind.AGENT, AuthorKind.PERSON} <= writers
            if may_be_code(path) and (shared or named.intersection(file.names)):
                yield file

    def _sides_of(self, path: str) -> tuple[list[str], list[str]]:
        head = self.versions[-1]
        with suppress(UnreadableError):
            if may_be_code(path) and (file := self.files.get(path)):
                return file.lines(head.base), file.lines(head.commit)
        return [], []

    def _general_notes(self) -> list[ReviewNote]:
        number = self._pull.number
        return [
            *self._before_the_merge("review", self._remote.reviews(number)),
            *self._before_the_merge("comment", self._remote.conversation(number)),
        ]

    def _before_the_merge(self, kind: str, comments: Sequence[Comment]) -> list[ReviewNote]:
        """So that reading it a year later finds what the webhook did."""
        merged_at = self._pull.merged_at
        notes = notes_of(kind, comments, self._marks, self._pull.private)
        return [note for note in notes if merged_at and note.at <= merged_at]


def fix_row(pull: Pull, fix: FixedLines, evaluation_ids: Sequence[str]) -> Row:
    version, path = fix.version, fix.change.path
    said = "\n".join(f"Review comment: {note.words}" for note in fix.notes if note.words)
    correction = Correction(
        content=fix.change,
        repo=pull.short_name,
        author=as_name(fix.notes[0].author if fix.notes else version.author) or None,
        reacted_to=_spoken(said),
        occasion=version.occasion,
        pr_number=pull.number,
        evaluation_ids=tuple(dict.fromkeys(evaluation_ids))[-_MOST_EVALUATIONS:],
    )
    causes = "+".join(note.key for note in fix.notes) or version.commit[:12]
    return _row(pull, f"{causes}:{path}", correction, fix.notes[0].at if fix.notes else version.at)


def remark_row(pull: Pull, note: ReviewNote, detection: Detection, fix: FixedLines | None) -> Row:
    """It shares its occasion with the change that it led to, or else with the other comments."""
    correction = Correction(
        content=Remark(text=_spoken(detection.text) or ""),
        repo=pull.short_name,
        author=as_name(note.author) or None,
        reacted_to=_spoken(note.code),
        occasion=fix.version.occasion if fix else content_id(pull.reference),
        score=detection.score,
        signals=detection.signals,
        pr_number=pull.number,
    )
    return _row(pull, note.key, correction, note.at)


def _row(pull: Pull, place: str, correction: Correction, at: datetime) -> Row:
    origin = f"{pull.reference}:{place}"
    id_ = origin if len(origin) <= _LONGEST_ID else f"{pull.reference}:{content_id(place)}"
    # A commit's date is whatever its author's clock said.
    plausible = pull.merged_at and at.year >= 1970 and at <= pull.merged_at
    return Row(origin, correction, id_, at if plausible else pull.merged_at)


def _spoken(text: str) -> str | None:
    """Redacted first, so that the cut cannot leave half a secret."""
    return redact(text).replace("\0", "").strip()[:MAX_SPOKEN_CHARS] or None
