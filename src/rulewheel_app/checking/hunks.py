"""A unified diff as excerpts. Its counts are not trusted: agents write diffs by hand."""

import codecs
import re
from dataclasses import dataclass, field

from rulewheel.errors import BadInputError
from rulewheel.text.diff_headers import is_file_header
from rulewheel_app.checking.excerpts import Excerpt

_HUNK = re.compile(r"@@(?: -\d+(?:,\d+)? \+(\d{1,9})(?:,(\d{1,9}))?)?")


@dataclass
class _Hunk:
    path: str | None
    first_line: int
    count: int = 0
    lines: list[str] = field(default_factory=list)
    added: set[int] = field(default_factory=set)


def excerpts_of(diff: str, path: str | None = None) -> list[Excerpt]:
    """Each hunk that adds a line, as it reads afterwards. `path` is for a diff that names none."""
    lines = diff.replace("\r\n", "\n").split("\n")
    hunks: list[_Hunk] = []
    hunk, in_header, is_diff = None, False, False
    for number, line in enumerate(lines):
        if line.startswith("diff ") or _starts_header(lines[number : number + 3], hunk):
            hunk, in_header = None, True
        elif line.startswith("+++ ") and hunk is None:
            path, in_header = _path_in(line[4:]), False
        elif found := _HUNK.match(line):
            count = int(found[2] or 1) if found[1] else 0
            hunks.append(hunk := _Hunk(path, max(1, int(found[1] or 1)), count))
            in_header = False
        elif not in_header and line[:1] in ("+", " ", ""):
            if hunk is None:
                hunks.append(hunk := _Hunk(path, 1))
            hunk.lines.append(line[1:])
            if line.startswith("+"):
                hunk.added.add(len(hunk.lines))
        is_diff = is_diff or in_header or line.startswith(("+", "-"))
    if diff.strip() and not is_diff:
        raise BadInputError("diff: no line starts with + or -")
    return [_excerpt(hunk) for hunk in hunks if hunk.added]


def _starts_header(lines: list[str], hunk: _Hunk | None) -> bool:
    first, second, third = [*lines, "", ""][:3]
    if hunk is None:
        return is_file_header(first, second, False)
    return third.startswith("@@") and is_file_header(first, second, len(hunk.lines) < hunk.count)


def _excerpt(hunk: _Hunk) -> Excerpt:
    if not hunk.path:  # no rule would apply, and that must not look like a pass
        raise BadInputError("diff: it does not name its file; add a `+++ PATH` line or file_paths")
    return Excerpt(hunk.path, "\n".join(hunk.lines) + "\n", hunk.first_line, hunk.added)


def _path_in(header: str) -> str | None:
    name = header.split("\t")[0].strip()
    if name.startswith('"'):  # git quotes a name with unusual characters, and escapes its bytes
        try:
            escaped = codecs.decode(name[1:].removesuffix('"').encode(), "unicode_escape")
            name = escaped.encode("latin-1").decode(errors="replace")
        except UnicodeError as error:
            raise BadInputError("diff: a quoted file name cannot be read") from error
    return None if name == "/dev/null" else name.removeprefix("b/")
