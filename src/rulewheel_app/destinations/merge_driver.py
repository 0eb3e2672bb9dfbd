"""What git runs to merge a file that Rulewheel writes: BASE OURS THEIRS PATH.

It only puts the same settled text into all three. Git then merges them, so a person's own text
conflicts as it always would, and so does anything that cannot be settled here.
"""

import re
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from rulewheel.checks.managed_block import STAMP_START
from rulewheel.errors import RulewheelError
from rulewheel_app.destinations.blocks import block_span, with_block
from rulewheel_app.repo.checkout import RULES_FOLDER

# A section runs from its marker to the next. Anything else is a line.
_ENTRY = re.compile(
    r"(?s:<!-- rule [\w-]+: .*?(?=^<!-- rule |^<!-- rulewheel:end))|\S.*", re.MULTILINE
)
_RULE = re.compile(r"<!-- rule [\w-]+:|\| rule \S+ \||- .*[( ](rule \S+)\)\s*$")


def prepare(files: list[Path], path: str) -> None:
    texts = [file.read_bytes() for file in files]
    settled = _same_rule(path, texts) if path.startswith(RULES_FOLDER) else _same_block(path, texts)
    for file, text in zip(files, settled, strict=True):
        file.write_bytes(text)


def _same_rule(path: str, texts: list[bytes]) -> list[bytes]:
    from rulewheel_app.destinations.merge_bundles import settle_rule

    text, contested = settle_rule(path, *texts)
    return texts if contested else [text] * 3


def _same_block(path: str, data: list[bytes]) -> list[bytes]:
    texts = [one.decode(errors="surrogateescape") for one in data]
    spans = [block_span(path, text) for text in texts]
    blocks = [text[slice(*span)] if span else "" for text, span in zip(texts, spans, strict=True)]
    if sum(map(bool, blocks)) < 2:
        return data
    block = _merged(*map(_entries, blocks))
    if not all(blocks[1:]):  # one side has retired its last rule, so the other's are all new
        texts[0], spans[0] = with_block(path, texts[0], None, 0), None
    settled = (t[: s[0]] + block + t[s[1] :] if s else t for t, s in zip(texts, spans, strict=True))
    return [text.encode(errors="surrogateescape") for text in settled]


def _entries(block: str) -> dict[str, str]:
    return {_key(entry): entry for entry in _ENTRY.findall(block)}


def _key(entry: str) -> str:
    if named := _RULE.match(entry):
        return named[1] or named[0]
    return STAMP_START if entry.startswith(STAMP_START) else entry.strip()


def _is_row(entry: str) -> bool:
    return entry[0] in "-|"


def _merged(base: dict[str, str], ours: dict[str, str], theirs: dict[str, str]) -> str:
    """A rule's entry that either side took out goes. One that is new keeps its place."""
    order, place = list(ours), 0
    for key in theirs:
        if key not in ours:
            while order[place:] and order[place] not in theirs and _is_row(ours[order[place]]):
                place += 1
            order.insert(place, key)
        place = order.index(key) + 1
    entries = []
    for key in order:
        was, own, other = (side.get(key, "").strip() for side in (base, ours, theirs))
        entry = other if other and own in ("", was) else own
        if (own and other) or not was or not _RULE.match(entry):
            entries.append(entry)
    newline = "\r\n" if "\r" in "".join(ours.values()) else "\n"
    joined = entries[0]
    for before, entry in pairwise(entries):
        is_tight = entry.startswith(STAMP_START) or (before[0] == entry[0] and _is_row(entry))
        joined += newline * (1 if is_tight else 2) + entry
    return joined


if __name__ == "__main__":
    with suppress(RulewheelError):
        prepare([Path(name) for name in sys.argv[1:4]], sys.argv[4])
