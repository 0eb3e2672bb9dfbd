"""A finding's fix, weighed against the rest of its file."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewheel.checks.hit import Fix, Hit
from rulewheel.syntax.source import Source

# Weighing one fix parses the file again, and a hook has no time for that in a larger one.
_LARGEST_WEIGHED = 200_000
_LONGEST_LINE = 10_000


class Fixer(NamedTuple):
    hit: Hit
    source: Source

    def draft(self) -> Fix | None:
        """Safe in its place, though it may need a name that the file lacks."""
        return self.hit.fix()

    def alone(self) -> Fix | None:
        """Safe with no other change to the file."""
        text = self.source.text
        is_light = len(text) <= _LARGEST_WEIGHED and max(map(len, text.split("\n"))) < _LONGEST_LINE
        fix = self.draft() if is_light else None
        return fix if fix and not name_faults(self.source, [fix]) else None


def words_of_fix(source: Source, fix: Fix) -> set[str]:
    from rulewheel.checks.fixes.unbound_names import WORD

    return {*WORD.findall(source.text[fix.start : fix.end]), *WORD.findall(fix.text)}


def name_faults(source: Source, fixes: Sequence[Fix]) -> dict[str, str]:
    """By name, what these fixes would break. They are in order, and do not overlap."""
    if source.language is None:
        return {}
    from rulewheel.checks.fixes.add_imports import with_imports
    from rulewheel.checks.fixes.unbound_names import newly_unbound, newly_unused

    ends = [0, *(fix.end for fix in fixes)]
    pieces = (
        source.text[end : fix.start] + fix.text for end, fix in zip(ends, fixes, strict=False)
    )
    fixed = Source("".join(pieces) + source.text[ends[-1] :], source.language)
    fixed = with_imports(fixed, [statement for fix in fixes for statement in fix.imports])
    words = set().union(*(words_of_fix(source, fix) for fix in fixes))
    return {
        name: f"a fix would leave {fault.format(name)}"
        for find, fault in (
            (newly_unbound, "`{}` undefined"),
            (newly_unused, "`{}` imported, unused"),
        )
        for name in find(source, fixed, words)
    }
