"""Checking text that was sent, whole files or the hunks of a diff, with no repository at hand."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from rulewheel.actions.action import Sides
from rulewheel.actions.change_actions import TouchedFile
from rulewheel.checks.checker import Checker
from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.errors import BadInputError
from rulewheel.ids import content_id
from rulewheel.text.diff_files import DiffFile, files_in_diff
from rulewheel.text.unified_diff import parse_diff
from rulewheel_app.checking.scan import Scan


@dataclass(frozen=True)
class Excerpt:
    """`added` numbers the lines of `text` that count, from 1. None stands for all."""

    path: str
    text: str
    first_line: int = 1
    added: Collection[int] | None = None

    @property
    def content(self) -> str:
        return self.text.removeprefix("\ufeff").replace("\r\n", "\n")


def repo_path_of(path: str) -> str:
    """As scopes expect it, however the sender's system spells it."""
    return posixpath.normpath(path.replace("\\", "/"))


def scan_excerpts(checks: Sequence[ActiveCheck], excerpts: Sequence[Excerpt]) -> Scan:
    found: list[Finding] = []
    paths: dict[str, set[str]] = {check.id: set() for check in checks}
    seen: Counter[str] = Counter()
    for excerpt in excerpts:
        path = repo_path_of(excerpt.path)
        applying = [check for check in checks if check.applies_to(path, excerpt.content)]
        for check in applying:
            paths[check.id].add(path)
        for finding in _findings(applying, path, excerpt) if applying else ():
            # Each hunk numbers its equal violations from zero.
            key, repeats = finding.fingerprint, seen[finding.fingerprint]
            seen[key] += 1
            found.append(replace(finding, fingerprint=content_id(key, repeats) if repeats else key))
    return Scan(
        checks=tuple(checks),
        findings=tuple(finding for finding in found if not finding.suppressed),
        fixed=(),
        suppressed=tuple(finding for finding in found if finding.suppressed),
        skipped=(),
        unfixed=(),
        files=len(set().union(*paths.values())),
        evaluated=Counter({id_: len(its) for id_, its in paths.items() if its}),
        content_id=content_id(
            sorted((repo_path_of(e.path), e.text, sorted(e.added or ())) for e in excerpts)
        ),
    )


def excerpts_of(diff: str, path: str | None = None) -> list[Excerpt]:
    """Each hunk that adds a line, as it reads afterwards. `path` is for a diff that names none."""
    hunks, excerpts = parse_diff(diff, path), []
    is_diff = any(line.startswith(("+", "-", "diff ")) for line in diff.split("\n"))
    for hunk in hunks:
        lines = [line for line in hunk.lines if line[:1] in ("+", " ", "")]
        if not (added := {number for number, line in enumerate(lines, 1) if line[:1] == "+"}):
            continue
        if not hunk.path:  # no rule would apply, and that must not look like a pass
            raise BadInputError(
                "diff: it does not name its file; add a `+++ PATH` line or file_paths"
            )
        text = "".join(f"{line[1:]}\n" for line in lines)
        excerpts.append(Excerpt(hunk.path, text, max(1, hunk.new.start) if hunk.new else 1, added))
    if diff.strip() and not (is_diff or excerpts):
        raise BadInputError("diff: no line starts with + or -")
    return excerpts


def changes_of(diff: str, path: str | None = None) -> list[TouchedFile]:
    changes = []
    for file in files_in_diff(diff, path):
        sides = partial(_sides, file)
        how: Literal["created", "changed"] = "created" if file.created else "changed"
        changes.append(
            TouchedFile(repo_path_of(file.path), "deleted" if file.deleted else how, sides)
        )
    return changes


def _sides(file: DiffFile) -> Sides:
    """Only a new file's text is whole. A move keeps text that the diff does not show."""
    old, new = file.texts()
    return Sides(old, new, whole=file.created and bool(new) and not old)


def _findings(checks: Sequence[ActiveCheck], path: str, excerpt: Excerpt) -> Iterator[Finding]:
    text, shift = excerpt.content, excerpt.first_line - 1
    for finding in Checker(checks).find(path, text, is_excerpt=excerpt.added is not None):
        lines = range(finding.line, finding.end_line + 1)
        if excerpt.added is None or any(line in excerpt.added for line in lines):
            yield replace(
                finding,
                path=excerpt.path,
                line=finding.line + shift,
                end_line=finding.end_line + shift,
                fixer=None,
            )
