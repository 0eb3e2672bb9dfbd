"""Whether flagged code was then changed as its rule asks."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.snippets import Snippet
from rulewheel.syntax.embedded_code import is_host, parts_of
from rulewheel.syntax.source import Source
from rulewheel.text.sequences import BoundedMatcher

_ALIKE = 0.5
_LINES_SEARCHED = 40


def changed_as_asked(
    check: Check,
    snippet: Snippet,
    path: str,
    text: str,
    was_here: Callable[[], bool] = lambda: True,
) -> bool:
    """For a finding that the file, now `text`, no longer has.

    Code that was only moved, renamed or removed with all around it says nothing of the rule.
    Nor does its mere absence, unless it `was_here`: it may be on another branch.
    """
    for part in parts_of(path, text) if is_host(path) else ():
        if check.reads(part.language):
            path, text = path + part.extension, part.text
            break
    then, now = Source.of_file(path, snippet.text), Source.of_file(path, text)
    hits = _hits_on(snippet.line, check, then)
    if not hits:  # the check has changed since
        return False
    old, new = _bare_lines(then.text), _bare_lines(now.text)
    flagged, wanted = old[snippet.line - 1], _fixed_line(hits[0], then, snippet.line)
    places, anchored = _successors(old, new, snippet.line - 1)
    still = {now.position(hit.start)[0] - 1 for hit in check.find(now)}
    alike = {i: SequenceMatcher(None, flagged, new[i]).ratio() for i in places if new[i]}
    if wanted and any(new[i] == wanted and i not in still for i in alike):
        return True
    nearest = max(alike, key=alike.__getitem__, default=None)
    if nearest in still or any(new[i] == flagged for i in still - _kept(old, new)):
        return False
    if wanted:
        asked = _words(wanted) - _words(flagged)
        return nearest is not None and bool(asked) and asked <= _words(new[nearest])
    return (anchored or (nearest is not None and alike[nearest] >= _ALIKE)) and was_here()


def fixed_line(check: Check, snippet: Snippet, path: str) -> str | None:
    """The flagged line as the check's fix would have it, free of layout."""
    source = Source.of_file(path, snippet.text)
    hits = _hits_on(snippet.line, check, source)
    return _fixed_line(hits[0], source, snippet.line) if hits else None


def layout_free(line: str) -> str:
    return " ".join(re.findall(r"\w+|\S", line.replace("'", '"')))


def _hits_on(line: int, check: Check, source: Source) -> list[Hit]:
    return [hit for hit in check.find(source) if source.position(hit.start)[0] == line]


def _fixed_line(hit: Hit, source: Source, line: int) -> str | None:
    """None where the check offers no fix, or its fix is to delete."""
    fix = hit.fix()
    if fix is None or not fix.text.strip():
        return None
    return _bare_lines(source.edited(fix.start, fix.end, fix.text).text)[line - 1]


def _successors(old: list[str], new: list[str], index: int) -> tuple[range, bool]:
    """The lines that took this one's place, and whether code beside it is still there."""
    steps = BoundedMatcher(old, new).get_opcodes()
    at = next(n for n, (_, start, end, _, _) in enumerate(steps) if start <= index < end)
    _, _, _, start, end = steps[at]
    beside = [step for step in steps[max(0, at - 1) : at + 2] if step[0] == "equal"]
    anchored = any(_words(line) for _, top, bottom, _, _ in beside for line in old[top:bottom])
    if at == 0 and anchored:  # all that is above the snippet counts as new too
        start = max(start, end - _LINES_SEARCHED)
    return range(start, min(end, start + _LINES_SEARCHED) if anchored else end), anchored


def _kept(old: list[str], new: list[str]) -> set[int]:
    blocks = BoundedMatcher(old, new).get_matching_blocks()
    return {start + offset for _, start, size in blocks for offset in range(size)}


def _bare_lines(text: str) -> list[str]:
    return list(map(layout_free, text.split("\n")))


def _words(line: str) -> set[str]:
    return set(re.findall(r"\w+", line))
