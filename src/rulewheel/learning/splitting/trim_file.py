"""Cutting a large file down to its edits."""

from bisect import bisect_left
from collections.abc import Iterator

from rulewheel.domain.corrections import FileChange
from rulewheel.syntax.kinds import is_block, is_import, is_string
from rulewheel.syntax.source import Source
from rulewheel.text.sequences import Gap, differences

_CONTEXT_LINES = 3


def trimmings(change: FileChange) -> Iterator[FileChange]:
    """Ever smaller versions: first one that still parses, then the changed lines alone."""
    old, new = change.before.split("\n"), change.after.split("\n")
    gaps = differences(old, new)
    near = {
        line
        for gap in gaps
        for line in range(gap.old_start - _CONTEXT_LINES, gap.old_stop + _CONTEXT_LINES)
    }
    source = Source.of_file(change.path, change.before)
    if source.language:
        yield _without(_spare_lines(source, old, sorted(near)), change, gaps)
    yield _without(set(range(len(old))) - near, change, gaps)


def _spare_lines(source: Source, lines: list[str], near: list[int]) -> set[int]:
    """The lines of whole statements and list items that are far from any change."""
    spare: set[int] = set()
    waiting = [source.root]
    while waiting:
        parent = waiting.pop()
        children = [] if is_string(parent.kind()) else parent.named_children()
        listed = is_block(parent.kind()) or any(c.kind() == "," for c in parent.children())
        for index, node in enumerate(children):
            start, end = node.range().start, node.range().end
            nearest = bisect_left(near, start.line)
            if nearest < len(near) and near[nearest] <= end.line:
                waiting.append(node)
            elif listed and index and not is_import(node.kind()):
                around = lines[start.line][: start.column] + lines[end.line][end.column :]
                if around.strip() in ("", ",", ";") or not end.column:
                    spare.update(range(start.line, end.line + bool(end.column)))
            else:
                waiting.append(node)
    kept = set(near)
    return spare | {n for n, line in enumerate(lines) if not line.strip() and n not in kept}


def _without(dropped: set[int], change: FileChange, gaps: list[Gap]) -> FileChange:
    old, new = change.before.split("\n"), change.after.split("\n")
    before: list[str] = []
    after: list[str] = []
    done = 0
    for gap in [*gaps, Gap(len(old), len(old), len(new), len(new))]:
        same = [old[n] for n in range(done, gap.old_start) if n not in dropped]
        before += same + old[gap.old_start : gap.old_stop]
        after += same + new[gap.new_start : gap.new_stop]
        done = gap.old_stop
    return FileChange(path=change.path, before="\n".join(before), after="\n".join(after))
