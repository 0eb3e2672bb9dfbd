"""From a pair of diffs to each file's text before and after the correction."""

from rulewheel.domain.corrections import DiffPair, FileChange
from rulewheel.errors import BadInputError
from rulewheel.text.unified_diff import DiffHunk, parse_diff

UNNAMED = "(unnamed)"


def files_of(pair: DiffPair) -> list[FileChange]:
    original = _parse(pair.original_diff, pair.path or UNNAMED)
    only_file = next(iter(original)) if len(original) == 1 else UNNAMED
    corrected = _parse(pair.corrected_diff, pair.path or only_file)
    if not original and not corrected:
        raise BadInputError("neither diff has a line that starts with + or -")
    if len(corrected) == 1 and only_file == UNNAMED and len(original) == 1:
        original = {next(iter(corrected)): original[UNNAMED]}
    changes = []
    for path in {**original, **corrected}:
        before, after = _versions(original.get(path, []), corrected.get(path, []))
        if before != after:
            changes.append(FileChange(path=path, before=_joined(before), after=_joined(after)))
    return changes


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _parse(diff: str, path: str) -> dict[str, list[DiffHunk]]:
    files: dict[str, list[DiffHunk]] = {}
    for hunk in parse_diff(diff):
        files.setdefault(hunk.path or path, []).append(hunk)
    return {p: hunks for p, hunks in files.items() if _marked(hunks, "+") or _marked(hunks, "-")}


def _marked(hunks: list[DiffHunk], mark: str) -> set[str]:
    return {line[1:] for hunk in hunks for line in hunk.lines if line[:1] == mark}


def _side(hunks: list[DiffHunk], mark: str) -> list[str]:
    return [line for hunk in hunks for line in hunk.side(mark)]


def _versions(original: list[DiffHunk], corrected: list[DiffHunk]) -> tuple[list[str], list[str]]:
    agents_own = {line for line in _marked(original, "+") if line.strip()}
    on_top = (agents_own - set(_side(original, "-"))) & set(_side(corrected, "-"))
    if on_top or not original:
        return _side(corrected, "-"), _side(corrected, "+")
    base: dict[int, str] = {}
    for hunk in original + corrected:
        if hunk.old is None:
            return _side(original, "+"), _side(corrected, "+" if corrected else "-")
        base.update(enumerate(hunk.side("-"), hunk.old.start))
    return _applied(base, original), _applied(base, corrected)


def _applied(base: dict[int, str], hunks: list[DiffHunk]) -> list[str]:
    """`base` holds only the lines that either diff shows, by number."""
    lines = {number: [line] for number, line in base.items()}
    placed = [(hunk.old.start, hunk) for hunk in hunks if hunk.old is not None]
    for start, hunk in placed:
        lines |= {number: [] for number, _ in enumerate(hunk.side("-"), start)}
    for start, hunk in placed:
        lines[start] = hunk.side("+") + lines.get(start, [])
    return [line for number in sorted(lines) for line in lines[number]]
