"""Applying a file's fixes until none is left."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulewheel.checks.findings import Finding, in_host
from rulewheel.checks.fixes.fixer import name_faults, words_of_fix
from rulewheel.checks.fixes.make_fix import apply_fixes
from rulewheel.checks.hit import Fix
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel.syntax.embedded_code import is_host, parts_of
from rulewheel.syntax.languages import language_in
from rulewheel.syntax.source import Source
from rulewheel_app.repo.text_files import UnfixableError

MAX_ROUNDS = 10
_MOST_TRIED_ALONE = 20
_MOST_WEIGHED = 50  # for a report alone, since each fix is parsed


class FixedFile(NamedTuple):
    """`withheld` says why other fixes would have broken the file."""

    text: str
    fixed: list[Finding]
    withheld: list[str]


def may_fix(finding: Finding) -> bool:
    """Nobody has approved a pending proposal's fix."""
    return finding.fixable and not (finding.suppressed or finding.check.pending)


def repaired_file(path: str, text: str, find: Callable[[Source], list[Finding]]) -> FixedFile:
    """Of a notebook or a component, each part is repaired alone, and then put back."""
    if not is_host(path):
        return repaired(text, language_in(path, text), find)
    fixed: list[Finding] = []
    withheld: list[str] = []
    for language in [part.language for part in parts_of(path, text)]:
        part = next(part for part in parts_of(path, text) if part.language == language)
        result = repaired(part.text, language, find if part.takes_imports else _importless(find))
        withheld += result.withheld
        if result.fixed and (written := part.written_into(path, text, result.text)) is not None:
            code, whole = Source(part.text, language), Source(text, None)
            last = code.position(len(code.text))[0]  # a later round's lines may have moved
            fixed += [in_host(f, part, code, whole) if f.end_line <= last else f for f in result[1]]
            text = written
        elif result.fixed:
            withheld.append("a fix would change more than its own cell or script")
    return FixedFile(text, fixed, withheld)


def declined(findings: Sequence[Finding]) -> set[str]:
    """The fingerprints of those of one file that offer a fix, which `--fix` would not make."""
    by_source: defaultdict[Source, list[Finding]] = defaultdict(list)
    for finding in findings:
        if may_fix(finding) and finding.fixer:
            by_source[finding.fixer.source].append(finding)
    refused = set()
    for source, own in by_source.items():
        if len(own) <= _MOST_WEIGHED:
            offered = _apart(source, own)
            dropped = {f.fingerprint for f, _ in offered}
            refused |= dropped - {f.fingerprint for f, _ in _keeping_names(source, offered)[0]}
            later = (f for f in own if f.fingerprint not in dropped)
            refused |= {f.fingerprint for f in later if f.fixer and not f.fixer.draft()}
    return refused


def _importless(find: Callable[[Source], list[Finding]]) -> Callable[[Source], list[Finding]]:
    def imports(finding: Finding) -> bool:
        return bool(finding.fixer and (fix := finding.fixer.draft()) and fix.imports)

    return lambda source: [finding for finding in find(source) if not imports(finding)]


def repaired(text: str, language: str | None, find: Callable[[Source], list[Finding]]) -> FixedFile:
    """A match within a match takes a further round."""
    fixed: list[Finding] = []
    for _ in range(MAX_ROUNDS + 1):
        source = Source(text, language)
        chosen, faults = _keeping_names(source, _apart(source, find(source)))
        if not chosen:
            return FixedFile(text, fixed, faults)
        text = apply_fixes(source, [fix for _, fix in chosen])[0].text
        fixed += [finding for finding, _ in chosen]
        if len(text) > 2 * MAX_CHECKED_FILE_BYTES:
            break
    rules = ", ".join(sorted({finding.check.id for finding, _ in chosen}))
    raise UnfixableError(f"its fixes never settle; see {rules}")


def _keeping_names(
    source: Source, offered: list[tuple[Finding, Fix]]
) -> tuple[list[tuple[Finding, Fix]], list[str]]:
    """Tried together first: one fix may import what another uses. Also why any were left out."""
    reasons: dict[str, str] = {}
    while offered := _sound_together(source, offered):
        if not (faults := name_faults(source, [fix for _, fix in offered])):
            break
        reasons |= faults
        suspects = {fix for _, fix in offered if faults.keys() & words_of_fix(source, fix)}
        alone = suspects if len(suspects) <= _MOST_TRIED_ALONE else ()
        sound = {fix for fix in alone if not name_faults(source, [fix])}
        guilty = suspects - sound or suspects
        offered = [pair for pair in offered if guilty and pair[1] not in guilty]
    return offered, sorted(reasons.values())


def _apart(source: Source, findings: Sequence[Finding]) -> list[tuple[Finding, Fix]]:
    """Of overlapping fixes the outermost, and none that would change nothing."""
    offered = [(f, fix) for f in findings if may_fix(f) and f.fixer and (fix := f.fixer.draft())]
    chosen, done = [], 0
    for finding, fix in sorted(offered, key=lambda pair: (pair[1].start, -pair[1].end)):
        if fix.start >= done and source.text[fix.start : fix.end] != fix.text:
            chosen.append((finding, fix))
            done = fix.end
    return chosen


def _sound_together(
    source: Source, offered: list[tuple[Finding, Fix]], chosen: Sequence[tuple[Finding, Fix]] = ()
) -> list[tuple[Finding, Fix]]:
    """Fixes that each parse may not together, as when they remove all of a block.

    Returns those already `chosen`, and those offered that can join them.
    """
    together = [*chosen, *offered]
    if not offered or apply_fixes(source, [fix for _, fix in together])[1]:
        return together
    if not (half := len(offered) // 2):
        return list(chosen)
    return _sound_together(source, offered[half:], _sound_together(source, offered[:half], chosen))
