"""Diffs as people paste them: in a Markdown fence, or not diffs at all."""

import re

from rulewheel.domain.corrections import DiffPair
from rulewheel.errors import BadInputError
from rulewheel.text.unified_diff import COLOUR_CODE

_FENCE = re.compile(r"(`{3,}|~{3,})[^`]*")
_HEADER = re.compile(r"@@|diff -|\+\+\+ ")
# A plus that prose or code may start a line with: a bullet, a sum that goes on, `+1`, `++i`.
_OWN_PLUS = re.compile(r"\+(?: \S|1\b|\+\w)")


def unfenced(pair: DiffPair) -> DiffPair:
    return pair.model_copy(update={name: _inside_fences(text) for name, text in _sides(pair)})


def require_diffs(pair: DiffPair) -> None:
    """Read as a diff, code or prose would say that the person deleted the agent's lines."""
    agents = {text.strip() for line in _lines(pair.original_diff) for text in (line, line[1:])}
    for name, text in _sides(pair):
        if not _is_diff(_lines(text), agents):
            raise BadInputError(
                f"{name} is not a diff: its changed lines must start with + or -. "
                "Give plain code as before and after, and words as text"
            )


def _sides(pair: DiffPair) -> list[tuple[str, str]]:
    return [("original_diff", pair.original_diff), ("corrected_diff", pair.corrected_diff)]


def _lines(text: str) -> list[str]:
    return [line for line in COLOUR_CODE.sub("", text).split("\n") if line.strip()]


def _is_diff(lines: list[str], agents: set[str]) -> bool:
    """An empty one changes nothing. Without headers, dashes alone may be a list's."""
    if not lines or lines[0].startswith("diff --git "):
        return True
    removed = [line[1:].strip() for line in lines if line[0] == "-"]
    added = [line for line in lines if line[0] == "+"]
    if (added or removed) and any(map(_HEADER.match, lines)):
        return True
    if added:
        has_strays = any(line[0] not in "+- \\" and line.strip() not in agents for line in lines)
        return not (has_strays and agents.isdisjoint(removed) and all(map(_OWN_PLUS.match, added)))
    return not agents.isdisjoint(removed) and all(line[0] in "- \\" for line in lines)


def _inside_fences(text: str) -> str:
    """A fence after the diff has begun is a line of the file, and so is one that is marked."""
    kept: list[str] = []
    fence, fenced = "", False
    for line in text.split("\n"):
        found = _FENCE.fullmatch(line.rstrip())
        if fence and found and found[0].startswith(fence) and found[0] == found[1]:
            fence = ""
        elif fence:
            kept.append(f"{line}\n")
        elif found:
            fence, fenced = found[1], True
        elif not fenced and (_HEADER.match(line) or re.match(r"\+|-\S", line)):
            return text
    return "".join(kept) if fenced else text
