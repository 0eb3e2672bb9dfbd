"""Applying a file's fixes until none is left."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulewheel.checks.findings import Finding
from rulewheel.checks.fixes.fixer import name_faults, words_of_fix
from rulewheel.checks.fixes.make_fix import apply_fixes
from rulewheel.checks.hit import Fix
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel.syntax.source import Source
from rulewheel_app.repo.text_files import UnfixableError

MAX_ROUNDS = 10
_MOST_TRIED_ALONE = 20


class FixedFile(NamedTuple):
    """`withheld` says why other fixes would have broken the file."""

    text: str
    fixed: list[Finding]
    withheld: list[str]


def may_fix(finding: Finding) -> bool:
    """Nobody has approved a pending proposal's fix."""
    return finding.fixable and not (finding.suppressed or finding.check.pending)


def repaired(text: str, language: str | None, find: Callable[[str], list[Finding]]) -> FixedFile:
    """A match within a match takes a further round."""
    fixed: list[Finding] = []
    for _ in range(MAX_ROUNDS + 1):
        source = Source(text, language)
        chosen, faults = _keeping_names(source, _apart(source, find(text)))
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
    source: Source, offered: list[tuple[Finding, Fix]]
) -> list[tuple[Finding, Fix]]:
    """Fixes that each parse may not together, as when they remove all of a block."""
    if not offered or apply_fixes(source, [fix for _, fix in offered])[1]:
        return offered
    chosen: list[tuple[Finding, Fix]] = []
    for pair in offered:
        if apply_fixes(source, [fix for _, fix in (*chosen, pair)])[1]:
            chosen.append(pair)
    return chosen
