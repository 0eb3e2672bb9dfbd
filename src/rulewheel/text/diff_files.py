"""What a unified diff does to each of its files, those with no hunk included."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulewheel.text.unified_diff import COLOUR_CODE, DiffHunk, parse_diff, path_in

_LAST_LINE = 100_000  # a header may name any number
_SECTION = re.compile(r"(?m)^(?=diff )")
_HEADER = re.compile(r"(?m)^--- (.*)\n\+\+\+ (.*)$")
_MOVE = re.compile(r"(?m)^(rename|copy) from (.+)\n\1 to (.+)$")
_SAME_NAME = re.compile(r'diff --git ("?)a/(.+)\1 \1b/\2\1$', re.MULTILINE)


@dataclass
class DiffFile:
    """A move is a deletion and a creation."""

    path: str
    created: bool = False
    deleted: bool = False
    hunks: list[DiffHunk] = field(default_factory=list)

    def texts(self) -> tuple[str, str]:
        """Before and after. What no hunk shows is blank in both, so lines keep their numbers."""
        old, new = list[str](), list[str]()
        for hunk in self.hunks:
            gap = [""] * (min(hunk.new.start if hunk.new else 0, _LAST_LINE) - 1 - len(new))
            old += gap + hunk.side("-")
            new += gap + hunk.side("+")
        return "".join(f"{line}\n" for line in old), "".join(f"{line}\n" for line in new)


def files_in_diff(diff: str, path: str | None = None) -> list[DiffFile]:
    """`path` is for a diff that names no file."""
    files: dict[str, DiffFile] = {}
    for section in _SECTION.split(COLOUR_CODE.sub("", diff).replace("\r\n", "\n")):
        for file in _named_in(section):
            files.setdefault(file.path, file)
        for hunk in parse_diff(section, path):
            if hunk.path and any(line.startswith(("+", "-")) for line in hunk.lines):
                files.setdefault(hunk.path, DiffFile(hunk.path)).hunks.append(hunk)
    return list(files.values())


def _named_in(section: str) -> Iterator[DiffFile]:
    if move := _MOVE.search(section):
        if move[1] == "rename":
            yield DiffFile(path_in(move[2], "") or "", deleted=True)
        yield DiffFile(path_in(move[3], "") or "", created=True)
    elif same := _SAME_NAME.match(section):
        name = path_in(f"{same[1]}{same[2]}{same[1]}", "") or ""
        created, deleted = (f"\n{word} file mode " in section for word in ("new", "deleted"))
        if created or deleted or not _HEADER.search(section):
            yield DiffFile(name, created, deleted)
    for header in _HEADER.finditer(section):
        old, new = path_in(header[1], "a/"), path_in(header[2], "b/")
        if bool(old) != bool(new):
            yield DiffFile(old or new or "", created=not old, deleted=not new)
