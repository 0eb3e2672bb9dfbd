"""A pull request's corrections as rows. Their ids are the same however it came to be read."""

from collections.abc import Sequence
from datetime import datetime

from rulewheel.domain.corrections import Correction, Remark
from rulewheel.ids import content_id
from rulewheel.language.detector.score import Detection
from rulewheel.limits import MAX_SPOKEN_CHARS
from rulewheel.text.redaction import redact
from rulewheel_app.repo.checkout import as_name
from rulewheel_app.sources.github.api_shapes import Pull
from rulewheel_app.sources.github.comments import ReviewNote
from rulewheel_app.sources.github.fixes import FixedLines
from rulewheel_app.sources.rows import Row

_MOST_EVALUATIONS = 20
_LONGEST_ID = 256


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
