"""From a pair of diffs to each file's text before and after the correction.

People paste diffs without headers and with stale counts, which strict parsers refuse.
"""

import re
from dataclasses import dataclass, field

from rulewheel.domain.corrections import DiffPair, FileChange
from rulewheel.errors import BadInputError
from rulewheel.text.diff_headers import is_file_header

UNNAMED = "(unnamed)"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HUNK = re.compile(r"@@(?: -(\d{1,9})(?:,(\d{1,9}))?)?")


@dataclass
class _Hunk:
    start: int | None = None
    missing: int = 0  # of the old lines that its header counts
    lines: list[str] = field(default_factory=list)

    def side(self, mark: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in (" ", mark)]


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


def _parse(diff: str, path: str) -> dict[str, list[_Hunk]]:
    files: dict[str, list[_Hunk]] = {}
    lines = _COLOUR.sub("", diff).replace("\r\n", "\n").rstrip("\n").split("\n")
    hunk: _Hunk | None = None
    in_header = False
    for number, line in enumerate(lines):
        following = lines[number + 1] if number + 1 < len(lines) else ""
        is_short = hunk is not None and hunk.missing > 0
        if line.startswith("diff ") or is_file_header(line, following, is_short):
            in_header, hunk = True, None
            path = _path_in(line.rpartition(" ")[2] if line[0] == "d" else line[4:]) or path
        elif line.startswith("+++ ") and hunk is None:
            in_header, path = False, _path_in(line[4:]) or path
        elif found := _HUNK.match(line):
            # A hunk that removes nothing is numbered by the line before it.
            start = int(found[1]) + (found[2] == "0") if found[1] else None
            in_header, hunk = False, _Hunk(start, int(found[2] or 1) if found[1] else 0)
            files.setdefault(path, []).append(hunk)
        elif not line.startswith("\\") and not (in_header and line[:1] not in ("+", "-")):
            if hunk is None:
                in_header, hunk = False, _Hunk()
                files.setdefault(path, []).append(hunk)
            hunk.lines.append(line if line[:1] in ("+", "-", " ") else f" {line}")
            hunk.missing -= not line.startswith("+")
    return {p: hunks for p, hunks in files.items() if _marked(hunks, "+") or _marked(hunks, "-")}


def _path_in(header: str) -> str | None:
    name = re.sub(r"[\x00-\x1f\x7f]", "", header.split("\t")[0]).strip().strip('"')
    return None if name == "/dev/null" else re.sub(r"^[ab]/", "", name)[:1024] or None


def _marked(hunks: list[_Hunk], mark: str) -> set[str]:
    return {line[1:] for hunk in hunks for line in hunk.lines if line[0] == mark}


def _side(hunks: list[_Hunk], mark: str) -> list[str]:
    return [line for hunk in hunks for line in hunk.side(mark)]


def _versions(original: list[_Hunk], corrected: list[_Hunk]) -> tuple[list[str], list[str]]:
    agents_own = {line for line in _marked(original, "+") if line.strip()}
    on_top = (agents_own - set(_side(original, "-"))) & set(_side(corrected, "-"))
    if on_top or not original:
        return _side(corrected, "-"), _side(corrected, "+")
    base: dict[int, str] = {}
    for hunk in original + corrected:
        if hunk.start is None:
            return _side(original, "+"), _side(corrected, "+" if corrected else "-")
        base.update(enumerate(hunk.side("-"), hunk.start))
    return _applied(base, original), _applied(base, corrected)


def _applied(base: dict[int, str], hunks: list[_Hunk]) -> list[str]:
    """`base` holds only the lines that either diff shows, by number."""
    lines = {number: [line] for number, line in base.items()}
    for hunk in hunks:
        for number, _ in enumerate(hunk.side("-"), hunk.start or 0):
            lines[number] = []
    for hunk in hunks:
        lines[hunk.start or 0] = hunk.side("+") + lines.get(hunk.start or 0, [])
    return [line for number in sorted(lines) for line in lines[number]]
