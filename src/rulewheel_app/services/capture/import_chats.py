"""Importing past chats, from where the last import stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from rulewheel.domain.corrections import Correction
from rulewheel.events.attribution import Attribution
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.ids import content_id
from rulewheel.language.detector.prompt_event import correction_data
from rulewheel_app.config.identity import repository_name
from rulewheel_app.services.capture.capture_rows import Capture, CaptureCounts
from rulewheel_app.services.capture.repeated_prompts import SOURCE, Repeats
from rulewheel_app.services.capture.signal_weights import signal_weights
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.rows import Row
from rulewheel_app.sources.transcripts.chat_corrections import Detected, Detector
from rulewheel_app.sources.transcripts.find_chats import named_transcripts, own_transcripts
from rulewheel_app.sources.transcripts.reader import CHAT_WRITERS, Transcript

NONE_FOUND = f"found no transcript of {CHAT_WRITERS} there"


@dataclass
class Backfill(CaptureCounts):
    """`unchanged` transcripts were read before. `unread` files are not transcripts, or are shut."""

    transcripts: int = 0
    unchanged: int = 0
    unread: int = 0
    prompts: int = 0
    damaged_lines: int = 0


def import_transcripts(
    workspace: Workspace,
    folder: Path,
    paths: Sequence[Path] | None = None,
    advance: Callable[[int, int], None] = lambda *_: None,
    again: bool = False,
) -> Backfill:
    """The corrections are durable when it returns. `settle` then makes the proposals.

    With `again`, files that have not changed are read too.
    """
    files = own_transcripts(folder) if paths is None else named_transcripts(paths)
    importer = _Importer(workspace, repository_name(folder))
    bookmarks = workspace.bookmarks("transcripts")
    done = {} if again else bookmarks.all()
    for number, path in enumerate(files, 1):
        key = content_id(str(path.resolve()))
        try:
            status = path.stat()  # first, so that what is written meanwhile is read next time
            version = f"{status.st_size} {status.st_mtime_ns}"
            if done.get(key) == version and path.is_file():
                importer.tally.unchanged += 1
            elif importer.read(Transcript(path), datetime.fromtimestamp(status.st_mtime, UTC)):
                bookmarks.put({key: version})
            elif status.st_size:
                importer.pass_over(path, f"it is no transcript of {CHAT_WRITERS}")
        except OSError as error:
            importer.pass_over(path, error.strerror or "it cannot be read")
        advance(number, len(files))
    return importer.tally


class _Importer:
    def __init__(self, workspace: Workspace, repo: str | None) -> None:
        self._workspace = workspace
        self._repo = repo
        self._repeats = Repeats(workspace)
        self._capture = Capture(workspace, SOURCE, self._report, strict_ids=False)
        self._capture.tally = self.tally = Backfill()
        with workspace.reading() as state:
            self._detector = Detector(signal_weights(state))

    def read(self, transcript: Transcript, written: datetime) -> bool:
        """Returns whether it was a transcript."""
        try:
            for found in self._detector.corrections(transcript.messages()):
                if id_ := self._repeats.new_id(found.prompt):
                    self._capture.add(self._row(transcript, found, id_, written))
                else:
                    self.tally.known += 1
        finally:
            self._capture.flush()
        self._repeats.save()
        self.tally.prompts = self._detector.prompts
        if transcript.recognized:
            self.tally.transcripts += 1
            self.tally.damaged_lines += transcript.damaged_lines
        return transcript.recognized

    def pass_over(self, path: Path, reason: str) -> None:
        self.tally.unread += 1
        self._workspace.deployment.notify(f"Passed over {path}: {reason}.")

    def _row(self, transcript: Transcript, found: Detected, id_: str, written: datetime) -> Row:
        data = correction_data(
            found.detection,
            reacted_to=found.reacted_to,
            last_command=found.last_command,
            conversation=found.prompt.conversation,
            repo=self._repo,
            # SpecStory's files are often committed, so they may be anybody's.
            author=None if transcript.is_specstory else self._workspace.actor,
        )
        origin = f"{transcript.path}:{found.prompt.line}"
        by = Attribution(found.prompt.agent, found.prompt.model)
        return Row(
            origin, by.on(Correction.model_validate(data)), id_, found.prompt.time or written
        )

    def _report(self, letter: DeadLetter) -> None:
        self._workspace.deployment.notify(f"{letter.origin}: {letter.reason}")
