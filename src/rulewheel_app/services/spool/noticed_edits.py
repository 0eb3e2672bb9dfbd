"""The correction in a person's change to a file that the agent wrote."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from pydantic import Field

from rulewheel.domain.corrections import FileChange
from rulewheel.domain.values import FilePath, Name, Value
from rulewheel_app.sources.history.hunks import Hunk, applied, split_lines
from rulewheel_app.sources.history.selection import (
    edits_agent_lines,
    same_but_layout,
    without_cosmetics,
)

_IMPORT = re.compile(r"\s*(?:import|from \S+ import|use|using|#include)\b|\s*$")
_PUNCTUATED = tuple(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .css .scss .less".split())
_OPTIONAL = re.compile(r""";(?=\s*(?:$|\}))|\((\w+)\)(?=\s*=>)|["'](\w+)["'](?=\??:)""")


class NoticedEdit(Value):
    path: FilePath
    before: str
    after: str
    authored: dict[str, int] = Field(description="How often the agent wrote each stripped line.")
    conversation: Name


def correction_in(edit: NoticedEdit) -> FileChange | None:
    """Only the changes to the agent's own lines, and none that a formatter could have made."""
    before, after = split_lines(edit.before), split_lines(edit.after)
    changes = without_cosmetics(_hunks(before, after))
    if edit.path.lower().endswith(_PUNCTUATED):
        changes = [hunk for hunk in changes if not _only_punctuates(hunk)]
    imports = [hunk for hunk in changes if all(map(_IMPORT.match, hunk.removed + hunk.added))]
    agents = _agents_lines(before, edit.authored)
    own = [hunk for hunk in changes if edits_agent_lines(hunk, before, agents)]
    if _only_tidies(imports) and all(hunk in imports for hunk in own):
        return None
    # A correction's new import is part of it, wherever in the file that goes.
    hunks = {*own, *imports} if own else ()
    whole = "".join(before)
    return FileChange(path=edit.path, before=whole, after=applied(before, hunks)) if hunks else None


def _hunks(before: Sequence[str], after: Sequence[str]) -> list[Hunk]:
    steps = SequenceMatcher(None, before, after).get_opcodes()
    hunks = []
    for step, start, end, new_start, new_end in steps:
        old, new = tuple(before[start:end]), tuple(after[new_start:new_end])
        # Imports are judged apart from the code below them.
        gone, come = (len(list(takewhile(_IMPORT.match, side))) for side in (old, new))
        if step != "equal":
            hunks.append(Hunk(start, new_start, old[:gone], new[:come]))
            hunks.append(Hunk(start + gone, new_start + come, old[gone:], new[come:]))
    return [hunk for hunk in hunks if hunk.removed or hunk.added]


def _agents_lines(lines: Sequence[str], authored: Mapping[str, int]) -> set[int]:
    """A line that others wrote too is the agent's only where it stands beside another of its."""
    bare = [line.strip() for line in lines]
    copies = Counter(bare)
    sure = {n for n, line in enumerate(bare) if line and authored.get(line, 0) >= copies[line]}
    return sure | {n for n, line in enumerate(bare) if line in authored and {n - 1, n + 1} & sure}


def _only_punctuates(hunk: Hunk) -> bool:
    """As Prettier does: semicolons, brackets around one parameter, and quotes around a key."""
    old, new = (
        [_OPTIONAL.sub(r"\1\2", line) for line in side] for side in (hunk.removed, hunk.added)
    )
    return same_but_layout(old, new)


def _only_tidies(imports: Sequence[Hunk]) -> bool:
    """Linters sort, join and drop imports. They bring in no new name."""
    old = set(re.findall(r"\w+", "".join(line for hunk in imports for line in hunk.removed)))
    return old.issuperset(re.findall(r"\w+", "".join(line for h in imports for line in h.added)))
