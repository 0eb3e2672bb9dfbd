"""What a sync would overwrite that no sync wrote: a person's edit, or their revert.

A block is Rulewheel's if it says what the committed bundle says, or what a sync wrote here. A rule
is Rulewheel's unless the same version of it is known with other content.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ValidationError

from rulewheel.errors import RulewheelError
from rulewheel.ids import content_id
from rulewheel.publication.public_rule import public
from rulewheel.text.redaction import redact
from rulewheel_app.destinations.blocks import block_lines
from rulewheel_app.destinations.bundle import Bundle, BundledRule
from rulewheel_app.destinations.routes import SCANNER_FILE
from rulewheel_app.destinations.scoped_files import is_scoped_file
from rulewheel_app.destinations.write_together import FileEdit
from rulewheel_app.local.private_files import read_bytes, write_bytes
from rulewheel_app.repo.checkout import BUNDLE_FILE, PROJECT_FILE, Checkout
from rulewheel_app.repo.git import BlobReader, git_line
from rulewheel_app.repo.text_files import as_script
from rulewheel_app.terminal import SHORT_ID

_KEPT = 8
_COMMITS = 20
_LARGEST_BUNDLE = 64 * 1024 * 1024
_LONGEST_QUOTE = 200
_RETIRED = 10**9
# Releases publish a rule's other fields differently, at the same version.
_ENFORCED = {"statement", "modality", "severity", "scope", "check", "maturity", "shadow", "blocks"}
_GLOB_LINE = re.compile(r"- '.*[*/].*'")


class _Written(BaseModel):
    """As digests, so that nothing forgotten stays. A switch of branch outdates the last two."""

    blocks: dict[str, list[str]] = {}
    rules: dict[str, list[tuple[str, str]]] = {}
    switches: int = 0
    stages: dict[str, tuple[int, ...]] = {}
    filled: set[str] = set()


class HandEdits:
    """Of one work tree. `committed` is its bundle before the sync."""

    def __init__(self, home: Path, top: Path, committed: Bundle | None) -> None:
        self._top = top
        self._committed = committed
        self._file = str(home / "synced" / f"{content_id(ascii(str(top)))}.json")
        self._written = _Written()
        with suppress(ValidationError):
            self._written = _Written.model_validate_json(read_bytes(self._file))
        git = Checkout(top).git
        switches = read_bytes(str(Path(git, "logs/HEAD"))).count(b"\tcheckout: ") if git else 0
        if switches != self._written.switches:
            self._written = _Written(
                blocks=self._written.blocks, rules=self._written.rules, switches=switches
            )

    def in_bundle(self, new: Bundle) -> Iterator[str]:
        old = {rule.id: rule for rule in self._committed.rules} if self._committed else {}
        rules = {rule.id: rule for rule in new.rules}
        stages, new_stages = _stages(self._committed), _stages(new)
        for id_ in sorted(old.keys() | rules.keys()):
            before, after, name = old.get(id_), rules.get(id_), f"rule {id_[:SHORT_ID]}"
            stage = stages.get(id_, ())
            is_kept = before and after and _digest(before) == _digest(after)
            if before and not is_kept and self._is_edited(before, after):
                yield f"{BUNDLE_FILE}: {name} was edited ({_quote(before.statement)})"
            if new_stages.get(id_, ()) > stage and any(p.get(id_, ()) > stage for p in self._past):
                undone = "was put back to an earlier version" if before else "was taken out"
                yield f"{BUNDLE_FILE}: {name} {undone}"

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
            if added := sorted({*old}.difference(wanted, new)):
                yield f"{edit.path}: it has {', '.join(map(_quote, added))}"
            elif old:
                yield f"{edit.path}: lines of the rules were taken out"
            elif edit.path in self._written.filled:
                yield f"{edit.path}: the rules were taken out"

    def note_intent(self, edits: Sequence[FileEdit], own: Bundle) -> None:
        """Before writing, so that what a killed sync leaves is known as its work."""
        blocks, rules = self._written.blocks, self._written.rules
        for edit in _generated(edits):
            if lines := block_lines(edit.path, _text(edit.new)):
                blocks[edit.path] = [*blocks.get(edit.path, ()), content_id(lines)][-_KEPT:]
        for rule in own.rules:
            if (state := (_version(rule), _digest(rule))) not in rules.get(rule.id, ()):
                rules[rule.id] = [*rules.get(rule.id, ()), state][-_KEPT:]
        write_bytes(self._file, self._written.model_dump_json().encode())

    def note_done(self, edits: Sequence[FileEdit], bundle: Bundle) -> None:
        self._written.stages = _stages(bundle)
        for edit in _generated(edits):
            has_block = block_lines(edit.path, _text(edit.new))
            (self._written.filled.add if has_block else self._written.filled.discard)(edit.path)
        write_bytes(self._file, self._written.model_dump_json().encode())

    def _is_edited(self, rule: BundledRule, new: BundledRule | None) -> bool:
        version, written = _version(rule), self._written.rules.get(rule.id, [])
        if any((version, _digest(form)) in written for form in (rule, public(rule))):
            return False
        same = (r for b in self._history for r in b.rules if r.id == rule.id)
        return (
            any(version == known for known, _ in written)
            or any(r.version == rule.version and _digest(r) != _digest(rule) for r in same)
            or bool(new and new.version == rule.version and _enforced(new) != _enforced(rule))
        )

    @cached_property
    def _past(self) -> list[dict[str, tuple[int, ...]]]:
        return [self._written.stages, *map(_stages, self._history)]

    @cached_property
    def _history(self) -> list[Bundle]:
        """The bundle in the last commits of this branch that changed it."""
        bundles = []
        with suppress(RulewheelError), BlobReader(self._top, _LARGEST_BUNDLE) as blobs:
            commits = git_line(self._top, "rev-list", f"-{_COMMITS}", "HEAD", "--", BUNDLE_FILE)
            for commit in commits.split():
                if isinstance(data := blobs.read(f"{commit}:{BUNDLE_FILE}"), bytes):
                    with suppress(ValidationError):
                        bundles.append(Bundle.model_validate_json(_text(data)))
        return bundles


def _stages(bundle: Bundle | None) -> dict[str, tuple[int, ...]]:
    """How far each rule has come, its retirement included."""
    if bundle is None:
        return {}
    retired: dict[str, tuple[int, ...]] = {
        id_: (times - 1, _RETIRED) for id_, times in bundle.retired.items()
    }
    return retired | {rule.id: rule.version[:3] for rule in bundle.rules}


def _is_respelled(path: str, lines: list[str], expected: dict[str, list[str]]) -> bool:
    """Releases spell a scope's globs differently, and a scoped file is named after them."""
    if is_scoped_file(path):
        return lines in expected.values() and bool(lines)
    old, new = ([x for x in xs if not _GLOB_LINE.fullmatch(x)] for xs in (lines, expected[path]))
    return path == SCANNER_FILE and old == new


def _generated(edits: Sequence[FileEdit]) -> list[FileEdit]:
    return [edit for edit in edits if edit.path not in (BUNDLE_FILE, PROJECT_FILE)]


def _version(rule: BundledRule) -> str:
    return content_id(rule.version[:3], rule.version[3].timestamp())


def _digest(rule: BundledRule) -> str:
    return content_id(rule.model_dump(mode="json", include={*_ENFORCED, "rationale", "examples"}))


def _enforced(rule: BundledRule) -> object:
    fields = _ENFORCED if rule.check.runs else _ENFORCED - {"blocks"}
    return public(rule).model_dump(mode="json", include=fields)


def _text(data: bytes | None) -> str:
    return as_script(data or b"").text.removeprefix("\ufeff")


def _quote(text: str) -> str:
    return f'"{redact(text)[:_LONGEST_QUOTE].encode(errors="replace").decode()}"'
