"""The hunks of a unified diff.

People and agents write diffs without headers and with stale counts, which unidiff refuses.
"""

import codecs
import re
from dataclasses import dataclass, field

from rulewheel.errors import BadInputError

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")
_RANGE = r"(\d{1,9})(?:,(\d{1,9}))?"
_HUNK_HEADER = re.compile(rf"@@(?: -{_RANGE}(?: \+{_RANGE})?)?")


@dataclass
class DiffHunk:
    """`old` and `new` are the lines that its header names, from 1. `lines` are as written."""

    path: str | None
    old: range | None = None
    new: range | None = None
    lines: list[str] = field(default_factory=list)

    def side(self, mark: str) -> list[str]:
        """The text before (`-`) or after (`+`). A line with no mark has lost its space."""
        other = "+" if mark == "-" else "-"
        kept = (line for line in self.lines if not line.startswith(other))
        return [line[1:] if line.startswith((" ", mark)) else line for line in kept]


def parse_diff(diff: str, path: str | None = None) -> list[DiffHunk]:
    """`path` is for a diff that names no file."""
    lines = COLOUR_CODE.sub("", diff).replace("\r\n", "\n").rstrip("\n").split("\n")
    hunks: list[DiffHunk] = []
    hunk, in_header, missing = None, False, 0
    for number, line in enumerate(lines):
        if line.startswith("diff ") or _starts_file(lines[number : number + 3], hunk, missing > 0):
            hunk, in_header = None, True
            name = line.rpartition(" ")[2] if line[0] == "d" else line[4:]
            path = path_in(name, "b/" if line[0] == "d" else "a/") or path
        elif line.startswith("+++ ") and hunk is None:
            in_header, path = False, path_in(line[4:], "b/") or path
        elif started := hunk_headed_by(line, path):
            hunks.append(hunk := started)
            in_header, missing = False, len(hunk.old or ())
        elif not line.startswith("\\") and (line.startswith(("+", "-")) or not in_header):
            if hunk is None:
                hunks.append(hunk := DiffHunk(path))
                in_header, missing = False, 0
            hunk.lines.append(line)
            missing -= not line.startswith("+")
    return hunks


def hunk_headed_by(line: str, path: str | None = None) -> DiffHunk | None:
    found = _HUNK_HEADER.match(line)
    return found and DiffHunk(path, _range(found[1], found[2]), _range(found[3], found[4]))


def unquoted_path(name: bytes) -> bytes:
    """Git writes an unusual name as a C string."""
    if not name.startswith(b'"'):
        return name
    return codecs.decode(name[1:].removesuffix(b'"'), "unicode_escape").encode("latin-1")


def _range(first: str | None, count: str | None) -> range | None:
    if first is None:
        return None
    start = int(first) + (count == "0")  # an empty side is numbered by the line before it
    return range(start, start + int(count or 1))


def _starts_file(lines: list[str], hunk: DiffHunk | None, is_short: bool) -> bool:
    """Within a hunk, it may be a changed SQL comment and an increment. Counts may be wrong."""
    old, new, following = [*lines, "", ""][:3]
    if not (old.startswith("--- ") and new.startswith("+++ ")):
        return False
    is_path = old[4:].startswith(("a/", '"a/', "/dev/null")) or "\t" in old or old[4:] == new[4:]
    return hunk is None or is_path + following.startswith("@@") > is_short


def path_in(header: str, prefix: str) -> str | None:
    try:
        name = unquoted_path(header.split("\t")[0].strip().encode()).decode(errors="replace")
    except UnicodeError as error:
        raise BadInputError("diff: a quoted file name cannot be read") from error
    name = re.sub(r"[\x00-\x1f\x7f]", "", name)
    return None if name == "/dev/null" else name.removeprefix(prefix)[:1024]
