"""Taking notebooks' outputs out of a diff. They are somebody's data, and are never stored."""

import re

from rulewheel.syntax.embedded_code import is_notebook
from rulewheel.syntax.notebook import may_be_source

_SECTION = re.compile(r"^(?=diff --git |--- .*\n\+\+\+ |@@)", re.M)
_FILE = re.compile(r'^(?:diff --git .* |\+\+\+ )(.*?)"?(?:\t.*|\r)?$', re.M)
_JSON_LINE = re.compile(r"""\s*+(?:["\[\]{}].*|(?:[-+.\de]++|true|false|null|NaN),?\s*+)?""")
_KEY = re.compile(r'\s*+"((?:[^"\\]++|\\.|(?!))*+)"\s*+:')
_NEEDED = ("cell_type", "source")
_HEADERS = ("@@", "diff --git ", "index ", "--- ", "+++ ", "\\")


def without_outputs(diff: str, path: str = "") -> str:
    """Each line keeps its place and its mark. `path` is for a diff that names no file."""
    sections = []
    for section in _SECTION.split(diff):
        names = [name for name in _FILE.findall(section) if name != "/dev/null"]
        path = names[-1] if names else path
        sections.append(_blanked(section) if is_notebook(path) else section)
    return "".join(sections)


def _blanked(hunk: str) -> str:
    lines = hunk.split("\n")
    own = [n for n, line in enumerate(lines) if line and not line.startswith(_HEADERS)]
    if not all(_JSON_LINE.fullmatch(lines[n], 1) for n in own if lines[n][0] in "+- "):
        return hunk  # a cell's code, as an editor shows it
    key = "source"
    for number in own:
        mark, text = lines[number][0], lines[number][1:]
        found = _KEY.match(text)
        key = found[1] if found else key
        is_code = key in _NEEDED and (found or may_be_source(len(text) - len(text.lstrip())))
        if mark in "+- " and not is_code and text.strip(" \t\r[]{},"):
            lines[number] = f'{mark}"outputs": null,'
    return "\n".join(lines)
