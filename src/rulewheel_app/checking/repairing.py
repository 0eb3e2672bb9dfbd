"""Applying a file's fixes until none is left."""

from collections.abc import Callable, Sequence

from rulewheel.checks.findings import Finding
from rulewheel.checks.fixing import Fix, apply_fixes
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel.syntax.source import Source
from rulewheel_app.checking.files import UnfixableError

MAX_ROUNDS = 10


def may_fix(finding: Finding) -> bool:
    """Nobody has approved a pending proposal's fix."""
    return finding.fixable and not (finding.suppressed or finding.check.pending)


def repaired(
    path: str, text: str, find: Callable[[str], list[Finding]]
) -> tuple[str, list[Finding]]:
    """The fixed text and what was fixed. A match within a match takes a further round."""
    fixed: list[Finding] = []
    for _ in range(MAX_ROUNDS + 1):
        source = Source.of_file(path, text)
        chosen = _sound_together(source, _apart(source, find(text)))
        if not chosen:
            return text, fixed
        text = apply_fixes(source, [fix for _, fix in chosen])[0].text
        fixed += [finding for finding, _ in chosen]
        if len(text) > 2 * MAX_CHECKED_FILE_BYTES:
            break
    rules = ", ".join(sorted({finding.check.id for finding, _ in chosen}))
    raise UnfixableError(f"its fixes never settle; see {rules}")


def _apart(source: Source, findings: Sequence[Finding]) -> list[tuple[Finding, Fix]]:
    """Of overlapping fixes the outermost, and none that would change nothing."""
    offered = [(each, fix) for each in findings if may_fix(each) and (fix := each.fix())]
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
