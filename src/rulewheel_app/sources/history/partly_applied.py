"""A file with only some of a commit's hunks applied, and what those cannot do without."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rulewheel.syntax.kinds import is_import
from rulewheel.syntax.source import Source
from rulewheel_app.sources.history.hunks import Hunk, applied
from rulewheel_app.sources.history.selection import same_but_layout

# For files without a grammar, and for imports that a grammar sees as calls.
_IMPORT_LINE = re.compile(
    r"\s*import .*(?:['\"];?|;)\s*$|(?:(?:const|let|var|local) .*= *)?require(?:_relative)?[ (]"
)


def partly_applied(
    path: str, before: Sequence[str], hunks: Sequence[Hunk], chosen: Sequence[Hunk]
) -> str:
    kept = _with_layout(before, hunks, chosen)
    if len(kept) == len(hunks):
        return applied(before, hunks)
    whole = Source.of_file(path, applied(before, hunks))
    import_lines = _import_lines(whole)
    rest = [hunk for hunk in hunks if hunk not in kept]
    imports = {hunk: part for hunk in rest if (part := _added_imports(hunk, import_lines))}

    def text_with(extra: Sequence[Hunk]) -> str:
        parts = [part for hunk, part in imports.items() if hunk not in extra]
        return applied(before, [*kept, *extra, *parts])

    def errors_with(extra: Sequence[Hunk]) -> int:
        return Source.of_file(path, text_with(extra)).syntax_errors

    if not (errors := errors_with([])):
        return text_with([])
    allowed = max(whole.syntax_errors, Source.of_file(path, "".join(before)).syntax_errors)
    # Add the nearest hunks until it parses, then take out those that were not needed.
    rest.sort(key=lambda hunk: min(abs(hunk.start - other.start) for other in kept))
    needed: list[Hunk] = []
    while errors > allowed:
        needed.append(rest[len(needed)])
        errors = errors_with(needed)
    for hunk in reversed(needed[:-1]):
        if errors_with(fewer := [other for other in needed if other != hunk]) <= allowed:
            needed = fewer
    return text_with(needed)


def _with_layout(before: Sequence[str], hunks: Sequence[Hunk], chosen: Sequence[Hunk]) -> set[Hunk]:
    """Blank lines split a re-indented block into hunks, and a parser may not miss the later."""
    kept = set(chosen)
    for previous, hunk in pairwise(hunks):
        adjoins = previous in kept and not "".join(before[previous.end : hunk.start]).strip()
        if adjoins and _is_reindented(hunk):
            kept.add(hunk)
    return kept


def _is_reindented(hunk: Hunk) -> bool:
    return [line.lstrip() for line in hunk.removed] == [line.lstrip() for line in hunk.added]


def _import_lines(source: Source) -> set[int]:
    lines: set[int] = set()
    for node in source.root.named_children() if source.language else ():
        if is_import(node.kind()):
            first = node.range().start.line
            lines.update(range(first, first + node.text().rstrip().count("\n") + 1))
    return lines


def _added_imports(hunk: Hunk, import_lines: set[int]) -> Hunk | None:
    """The hunk if it only writes imports, or the imports among the lines it inserts."""
    imports = tuple(
        line
        for number, line in enumerate(hunk.added, hunk.new_start)
        if number in import_lines or _IMPORT_LINE.match(line)
    )
    if not imports or same_but_layout(hunk.removed, hunk.added):
        return None
    if all(line in imports or line.isspace() for line in hunk.added):
        return hunk
    return None if hunk.removed else replace(hunk, added=imports)
