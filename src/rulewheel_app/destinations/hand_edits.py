"""What a sync would overwrite that no sync wrote: a person's edit, or their revert.

A block is Rulewheel's if it says what the committed bundle says, or what a sync wrote here.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from pydantic import BaseModel, ValidationError

from rulewheel.errors import RulewheelError
from rulewheel.ids import content_id
from rulewheel.text.redaction import redact
from rulewheel_app.destinations.blocks import block_lines
from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.destinations.bundle_file import stages_in_history
from rulewheel_app.destinations.merge_setup import ATTRIBUTES_FILE
from rulewheel_app.destinations.scoped_files import is_scoped_file
from rulewheel_app.destinations.write_together import FileEdit
from rulewheel_app.local.private_files import read_bytes, read_json, write_bytes, write_json
from rulewheel_app.repo.branches import is_in_mid_operation
from rulewheel_app.repo.checkout import BUNDLE_FILE, PROJECT_FILE, RULES_FOLDER, Checkout
from rulewheel_app.repo.git import git_line
from rulewheel_app.repo.text_files import as_script
from rulewheel_app.terminal import SHORT_ID

_KEPT = 8
_LONGEST_QUOTE = 200
# As `git status` says it: merged and not touched since, or deleted by one side.
_LEFT_BY_A_MERGE = ("M  ", "A  ", "UD ", "DU ")
_NAMES_A_RULE = re.compile(r"\brule \S+\)$")
# Where release 0.1.0 wrote the whole scanner.
_FIRST_SCANNER = "/rulewheel.yml"


class _Written(BaseModel):
    """As digests, so that nothing forgotten stays. A switch of branch outdates the last two."""

    blocks: dict[str, list[str]] = {}
    switches: int = 0
    stages: dict[str, tuple[int, ...]] = {}
    filled: set[str] = set()


class HandEdits:
    """Of one work tree. `committed` is its bundle before the sync."""

    def __init__(self, home: Path, top: Path, committed: Bundle | None) -> None:
        self._home = home
        self._top = top
        self._committed = committed
        self._file = str(home / "synced" / f"{content_id(ascii(str(top)))}.json")
        self._written = _Written()
        with suppress(ValidationError):
            self._written = _Written.model_validate_json(read_bytes(self._file))
        git = Checkout(top).git
        switches = read_bytes(str(Path(git, "logs/HEAD"))).count(b"\tcheckout: ") if git else 0
        if switches != self._written.switches:
            self._written = _Written(blocks=self._written.blocks, switches=switches)

    def in_bundle(self, new: Bundle, position: int) -> Iterator[str]:
        """What is left once the journal has taken in all that it may. `position` is its own."""
        written, changed = (
            written_position(self._home, new.project),
            {r.id: r.position for r in new.rules},
        )
        stages = self._committed.stages if self._committed else {}
        for id_, new_stage in sorted(new.stages.items()):
            stage = stages.get(id_, ())
            past = chain([self._written.stages.get(id_, ())], stages_in_history(self._top, id_))
            is_news = written is not None and changed.get(id_, position) > written
            if new_stage > stage and not is_news and any(one > stage for one in past):
                undone = "was put back to an earlier version" if stage else "was taken out"
                yield f"{RULES_FOLDER}: rule {id_[:SHORT_ID]} {undone}"

    def in_files(self, edits: Sequence[FileEdit], drift: Sequence[FileEdit]) -> Iterator[str]:
        """`drift` is what it would take for the files to say what the committed bundle says."""
        expected = {edit.path: block_lines(edit.path, _text(edit.new)) for edit in drift}
        for edit in _generated(edits):
            old, new = (block_lines(edit.path, _text(data)) for data in (edit.old, edit.new))
            wanted = expected.get(edit.path, old)
            if old in (wanted, new) or content_id(old) in self._written.blocks.get(edit.path, ()):
                continue
            if edit.path not in self._written.blocks and _is_respelled(edit.path, old, expected):
                continue
            added = sorted({*old}.difference(wanted, new))
            bullets = [] if _is_scanners(edit.path) else [x for x in added if x.startswith("- ")]
            is_a_persons = any(not _NAMES_A_RULE.search(bullet) for bullet in bullets)
            if not is_a_persons and self._has_fallen_behind(edit.path):
                continue
            if added:
                yield f"{edit.path}: it has {', '.join(map(_quote, added))}"
            elif old:
                yield f"{edit.path}: lines of the rules were taken out"
            elif edit.path in self._written.filled:
                yield f"{edit.path}: the rules were taken out"

    def note_intent(self, edits: Sequence[FileEdit]) -> None:
        """Before writing, so that what a killed sync leaves is known as its work."""
        blocks = self._written.blocks
        for edit in _generated(edits):
            if lines := block_lines(edit.path, _text(edit.new)):
                blocks[edit.path] = [*blocks.get(edit.path, ()), content_id(lines)][-_KEPT:]
        write_bytes(self._file, self._written.model_dump_json().encode())

    def note_done(self, edits: Sequence[FileEdit], bundle: Bundle, position: int) -> None:
        """`position` is the journal's."""
        write_json(_position_file(self._home, bundle.project), {"position": position})
        self._written.stages = bundle.stages
        for edit in _generated(edits):
            has_block = block_lines(edit.path, _text(edit.new))
            (self._written.filled.add if has_block else self._written.filled.discard)(edit.path)
        write_bytes(self._file, self._written.model_dump_json().encode())

    def _has_fallen_behind(self, path: str) -> bool:
        """Whether it is as git left it, after a merge or a later change to a rule's file."""
        git = partial(git_line, self._top)
        with suppress(RulewheelError):
            status = git("status", "--porcelain", "--", path)
            if status.startswith(_LEFT_BY_A_MERGE) or (status[:2] == "UU" and _is_scanners(path)):
                return is_in_mid_operation(Checkout(self._top))
            if not status:
                own, last = (
                    git("log", "-1", "--format=%H %P", "--", path, *more)
                    for more in ((), [RULES_FOLDER])
                )
                is_merge = len(own.split()) > 2
                return (
                    is_merge
                    or own != last
                    or bool(git("status", "--porcelain", "--", RULES_FOLDER))
                )
        return False


def written_position(home: Path, project: str) -> int | None:
    """How far the journal had come when it was last written to any files."""
    return read_json(_position_file(home, project)).get("position")


def _position_file(home: Path, project: str) -> str:
    return str(home / "synced" / f"{content_id(project)}.position")


def _is_scanners(path: str) -> bool:
    return path.endswith(".yml")


def _is_respelled(path: str, lines: list[str], expected: dict[str, list[str]]) -> bool:
    """Releases spell a scope's globs differently, and a scoped file is named after them."""
    return is_scoped_file(path) and lines in expected.values() and bool(lines)


def _generated(edits: Sequence[FileEdit]) -> list[FileEdit]:
    others = (BUNDLE_FILE, PROJECT_FILE, ATTRIBUTES_FILE, f"{RULES_FOLDER}/")
    return [e for e in edits if not (e.path.startswith(others) or e.path.endswith(_FIRST_SCANNER))]


def _text(data: bytes | None) -> str:
    return as_script(data or b"").text.removeprefix("\ufeff")


def _quote(text: str) -> str:
    return f'"{redact(text)[:_LONGEST_QUOTE].encode(errors="replace").decode()}"'
