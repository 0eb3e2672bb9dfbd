"""Running the checks over the targets."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from rulewheel.checks.checker import Checker, Past, Version
from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.checks.managed_block import managed_lines
from rulewheel.ids import content_id
from rulewheel.limits import MAX_CHECKED_FILE_BYTES, largest_file
from rulewheel.syntax.embedded_code import is_host
from rulewheel.syntax.languages import language_in
from rulewheel.syntax.source import Source
from rulewheel_app.checking.apply_fixes import may_fix, repaired_file
from rulewheel_app.checking.base_rules import DroppedRule
from rulewheel_app.checking.changed_files import Origin
from rulewheel_app.checking.parallel_search import FileVersion, as_reported, found_in
from rulewheel_app.checking.targets import Skipped, Target, Targets
from rulewheel_app.repo.git import BlobReader, GitRefusedError, git_line, run_git
from rulewheel_app.repo.text_files import (
    TextFile,
    UncheckableError,
    UnfixableError,
    as_text,
    is_mostly_text,
    plain_text,
    read_file,
    read_start,
    replace_file,
)

_START_BYTES = 256


@dataclass(frozen=True)
class Unjudged:
    """A rule that had no say on this run, or only `in_part`. `reason` is a clause.

    It is `unseen` if what it asks about was not shown, and not if it was set aside.
    """

    check: ActiveCheck
    reason: str
    in_part: bool = False
    unseen: bool = True

    @property
    def said(self) -> str:
        return f"{'Judged in part' if self.in_part else 'Not judged'}, as {self.reason}"


@dataclass(frozen=True)
class Scan:
    """What a run found. Its findings have no `fixer`, so it holds no syntax tree.

    `findings` are those that remain, and `fixable` on one means that `fix` would try it.
    `unfixed` are the files whose fixes were withheld. `evaluated` counts files by check id.
    `content_id` covers the paths and texts that were checked, as they were before any fix.
    """

    checks: tuple[ActiveCheck, ...]
    findings: tuple[Finding, ...]
    fixed: tuple[Finding, ...]
    suppressed: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    unfixed: tuple[Skipped, ...]
    files: int
    evaluated: Counter[str]
    content_id: str
    dropped: tuple[DroppedRule, ...] = ()
    unjudged: tuple[Unjudged, ...] = ()
    conduct_rules: int = 0  # those that were judged

    def beside(self, other: "Scan") -> "Scan":
        """For one report of two projects' files."""
        return replace(
            self,
            checks=self.checks + other.checks,
            findings=self.findings + other.findings,
            fixed=self.fixed + other.fixed,
            suppressed=self.suppressed + other.suppressed,
            skipped=self.skipped + other.skipped,
            unfixed=self.unfixed + other.unfixed,
            files=self.files + other.files,
        )

    @property
    def left_open(self) -> list[ActiveCheck]:
        """The rules that were not judged at all, for want of what they ask about."""
        return [each.check for each in self.unjudged if each.unseen and not each.in_part]

    @property
    def blocks(self) -> bool:
        unseen = any(each.blocks for each in self.skipped)
        return (
            unseen or any(f.blocks for f in self.findings) or any(d.enforced for d in self.dropped)
        )


def scan(
    checks: Sequence[ActiveCheck],
    targets: Targets,
    *,
    fix: bool = False,
    withheld: Collection[str] = (),
) -> Scan:
    """A file that no check applies to counts nowhere. `withheld` checks, by id, fix nothing."""
    blocking = {c.id for c in checks if c.blocks and not (c.shadow or c.pending)}
    with BlobReader(targets.repository, MAX_CHECKED_FILE_BYTES) as blobs:
        run = _Run(
            Checker(checks), targets.repository, blobs, list(targets.skipped), blocking, withheld
        )
        if fix:  # one at a time: two paths may lead to one file
            for read in run.read(targets.files):
                run.repair(read)
        else:
            run.found = found_in((read.version for read in run.read(targets.files)), checks)
    return Scan(
        checks=tuple(checks),
        findings=tuple(run.offered(f) for f in run.found if not f.suppressed),
        fixed=tuple(run.fixed),
        suppressed=tuple(finding for finding in run.found if finding.suppressed),
        skipped=tuple(run.skipped),
        unfixed=tuple(run.unfixed),
        files=len(run.contents),
        evaluated=run.evaluated,
        content_id=content_id(sorted(run.contents)),
    )


@dataclass(frozen=True)
class _Read:
    target: Target
    data: bytes
    file: TextFile
    version: FileVersion


@dataclass
class _Run:
    checker: Checker
    repository: Path
    blobs: BlobReader
    skipped: list[Skipped]
    blocking: set[str]
    withheld: Collection[str]
    found: list[Finding] = field(default_factory=list)
    fixed: list[Finding] = field(default_factory=list)
    unfixed: list[Skipped] = field(default_factory=list)
    evaluated: Counter[str] = field(default_factory=Counter)
    contents: list[tuple[str, str, str | None]] = field(default_factory=list)

    def read(self, targets: Iterable[Target]) -> Iterator[_Read]:
        for target in targets:
            ids = self.checker.ids_for(target.repo_path)
            try:
                if language_in(target.repo_path, "") is None:
                    ids = self.checker.ids_for(target.repo_path, self._start(target))
                if not ids:
                    self._pass_over(target, "no rule's check applies to it")
                elif read := self._read(target, ids):
                    digest = hashlib.sha256(read.file.text.encode()).hexdigest()
                    self.contents.append(
                        (target.repo_path, digest, target.origin and target.origin.blob)
                    )
                    self.evaluated.update(ids)
                    yield read
            except UncheckableError as error:
                blocks = not self.blocking.isdisjoint(ids)
                self.skipped.append(Skipped(target.path, str(error), blocks))

    def offered(self, finding: Finding) -> Finding:
        return replace(finding, fixable=False) if finding.check.id in self.withheld else finding

    def repair(self, read: _Read) -> None:
        target, text = read.target, read.file.text

        def find(text: str) -> list[Finding]:
            found = self.checker.find(target.repo_path, text, read.version.earlier)
            return list(map(self.offered, found))

        def find_in(source: Source) -> list[Finding]:
            found = self.checker.find_in(target.repo_path, source, read.version.earlier)
            managed = managed_lines(target.repo_path, source.text)
            return [self.offered(each) for each in found if each.line not in managed]

        findings, tried = find(text), False
        if any(map(may_fix, findings)):
            try:
                text, fixed, faults = repaired_file(target.repo_path, text, find_in)
                if fixed:
                    self._write(target, read.data, read.file, text)
                    self.fixed += [replace(f, path=target.path, fixer=None) for f in fixed]
                    findings = find(text)
                self.unfixed += [Skipped(target.path, fault) for fault in faults]
                tried = True
            except UnfixableError as error:
                self.unfixed.append(Skipped(target.path, str(error)))
        self.found += [as_reported(finding, target.path, tried) for finding in findings]

    def _pass_over(self, target: Target, reason: str) -> None:
        if target.named:
            self.skipped.append(Skipped(target.path, reason))

    def _start(self, target: Target) -> str:
        """Enough to show a script's interpreter, or the languages that a host holds."""
        size = largest_file(target.repo_path) if is_host(target.repo_path) else _START_BYTES
        data = self.blobs.read(target.staged_blob, target.repo_path) if target.staged_blob else None
        start = data[:size] if isinstance(data, bytes) else read_start(target.file, size)
        if size > _START_BYTES:  # what a larger one holds is not known
            return (plain_text(start) or "") if len(start) < size else ""
        return start.decode(errors="replace")

    def _read(self, target: Target, ids: set[str]) -> _Read | None:
        """None for a binary file, or one that has not changed."""
        blob = target.staged_blob
        data = self.blobs.to_check(blob, target.repo_path) if blob else read_file(target.file)
        if (file := as_text(data)) is None:
            # One stray byte must not hide code. A video may end in `.ts` too, though.
            if language_in(target.repo_path, "") and is_mostly_text(data):
                raise UncheckableError("it holds a NUL byte")
            self._pass_over(target, "it is binary")
            return None
        now = Version(target.repo_path, file.text)
        own = self._earlier(target.origin, now)
        if own and own.text == file.text and ids <= self.checker.ids_for(*own):
            self._pass_over(target, "it is no part of the change")
            return None
        merged = [(self._earlier(a, now), self._earlier(b, now)) for a, b in target.merged]
        return _Read(target, data, file, FileVersion(target.path, *now, Past(own, merged)))

    def _earlier(self, origin: Origin | None, now: Version) -> Version | None:
        if origin is None or origin.blob is None:
            return origin and now
        file = as_text(self.blobs.to_check(origin.blob, origin.path))
        return Version(origin.path, file.text) if file else None

    def _write(self, target: Target, data: bytes, file: TextFile, text: str) -> None:
        if target.staged_blob is None:
            replace_file(target.file, data, file.encoded(text))
            return
        if Path(os.environ.get("GIT_INDEX_FILE", "")).name.startswith("next-index"):
            # Git commits those from a second index. The real one would keep the mistake.
            raise UnfixableError("git is committing named paths: `git add` it, and name none")
        on_disk, file = self._as_staged(target, data, file)
        fixed = file.encoded(text)
        replace_file(target.file, on_disk, fixed)
        try:
            # Otherwise the check would pass, and the commit would still hold the mistake.
            run_git(self.repository, "update-index", "--", target.repo_path)
        except GitRefusedError as error:
            replace_file(target.file, fixed, on_disk)
            raise UnfixableError(f"cannot stage the fix: {error.cause}") from error

    def _as_staged(self, target: Target, data: bytes, staged: TextFile) -> tuple[bytes, TextFile]:
        """The work tree's copy, which git may keep with other line ends than the index's."""
        differs = UnfixableError("its work tree differs from the index")
        try:
            on_disk = read_file(target.file)
            file = as_text(on_disk)
        except UncheckableError as error:
            raise differs from error
        if file is None or file.text != staged.text or target.file.is_symlink():
            raise differs
        hashed = partial(git_line, self.repository, "hash-object", "--", target.repo_path)
        if on_disk != data and hashed() != target.staged_blob:
            raise differs
        return on_disk, file
