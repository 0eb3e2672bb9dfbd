"""What the hook knows of a repository's files, apart from their text. Keys are real paths."""

from rulewheel.record import Record
from rulewheel_app.hooks.edits.git_head import Head
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import (
    Json,
    checksum,
    files_in,
    read_json,
    remove,
    stamp_of,
    write_json,
)

LEDGER = "ledger.json"
OBEYED = "obeyed"
_MOST_FILES = 100
_MOST_FINDINGS_PER_FILE = 100
_MOST_ORIGINALS = 5
DAYS_KEPT = 7
DAYS_FOLLOWED = 60
# A call whose end was never reported stops counting as one.
_SECONDS_FOR_A_CALL = 3600
# Code that is gone, and not as its rule asked, gets this many later versions to come back right.
_MOST_MISSES = 3


class Written(Record):
    """A file that the agent wrote. `head` is where its worktree's HEAD was, and may have `moved`.

    `originals` are checksums of the versions that git could restore: the file as it was before the
    agent's first write, and before its first after each commit.
    """

    stamp: list[int]
    top: str
    git: str
    head: Head
    originals: list[str]
    conversation: str
    time: float
    moved: bool = False
    by_agent: bool = True

    def move_to(self, head: Head) -> None:
        self.moved |= head != self.head
        self.head = head

    def originals_with(self, was: str) -> list[str]:
        """For a further write, before which the file `was` this."""
        is_new = self.moved or not any(self.originals)
        return [*self.originals, was][-_MOST_ORIGINALS:] if is_new else self.originals


class Running(Record):
    """A call that has not ended. `files` has each one's checksum. A command may change any.

    `heads` has, for each worktree's top, its git folder and where HEAD was at the start.
    A `background` call has been answered, and may still be changing files.
    """

    conversation: str
    files: dict[str, str] | None
    time: float
    heads: Json | None = None
    background: bool = False
    ends_unreported: bool = False


class OpenFinding(Record):
    """`code` is the flagged lines without their whitespace. `line` counts within the snippet."""

    id: str
    rule_id: str
    code: str
    snippet: str
    line: int
    time: float
    misses: int = 0


class Ledger:
    def __init__(self, place: Place, now: float) -> None:
        self._place = place
        self._read = read_json(place.file(LEDGER))
        try:
            self._take(self._read, now)
        except (TypeError, KeyError, IndexError, AttributeError):  # damaged, or of another version
            self._read = {}
            self._take({}, now)

    def _take(self, kept: Json, now: float) -> None:
        since = now - DAYS_KEPT * 86_400
        self.written = {
            file: Written(**each | {"head": tuple(each["head"])})
            for file, each in kept.get("written", {}).items()
            if each["time"] > since
        }
        self.running = {
            call: Running(**each)
            for call, each in kept.get("running", {}).items()
            if each["time"] > now - _SECONDS_FOR_A_CALL
        }
        self.findings = {
            file: [OpenFinding(**each) for each in own if each["time"] > since]
            for file, own in kept.get("findings", {}).items()
        }

    def snapshot_of(self, file: str) -> str:
        return self._place.file("snapshots", checksum(file))

    def watch(self, file: str, finding: OpenFinding) -> None:
        others = [each for each in self.findings.pop(file, []) if each.id != finding.id]
        self.findings[file] = [*others, finding][-_MOST_FINDINGS_PER_FILE:]

    def is_busy(self, file: str) -> bool:
        calls = (call for call in self.running.values() if not call.background)
        return any(call.files is None or file in call.files for call in calls)

    def is_command_running(self) -> bool:
        return any(call.files is None and not call.background for call in self.running.values())

    def has_background_work(self) -> bool:
        return any(call.background for call in self.running.values())

    def was_changed_by_agent(self, file: str) -> bool:
        written = self.written.get(file)
        return written is not None and (written.by_agent or written.stamp != stamp_of(file))

    def save(self) -> None:
        written = dict(list(self.written.items())[-_MOST_FILES:])
        findings = (
            (file, [vars(each) for each in own if each.misses < _MOST_MISSES])
            for file, own in self.findings.items()
        )
        kept = {
            "written": {f: vars(w) | {"head": list(w.head)} for f, w in written.items()},
            "running": {call: vars(each) for call, each in self.running.items()},
            "findings": dict([each for each in findings if each[1]][-_MOST_FILES:]),
        }
        if any(part != self._read.get(name, {}) for name, part in kept.items()):
            write_json(self._place.file(LEDGER), kept)
        if written.keys() != self._read.get("written", {}).keys():
            wanted = set(map(self.snapshot_of, written))
            for snapshot in set(files_in(self._place.file("snapshots"))) - wanted:
                remove(snapshot)
