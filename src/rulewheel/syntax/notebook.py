"""The code cells of a Jupyter notebook. Read by tokens, since `json` tells no positions."""

import json
import re
from collections.abc import Iterator

from rulewheel.syntax.embedded_code import Part
from rulewheel.syntax.languages import EXTENSIONS, language_of

_TOKEN = re.compile(r'"((?:[^"\\\n]++|\\.|(?!))*+)"?(\s*+:)?|[\[\]{}]')
_RUN = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u[0-9a-f]{4}|\\.|[^\\]+", re.I)
_IS_WHOLE = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat\w*)"')
_IS_JSON = re.compile(r'\s*(?:"(?!"")|[\[\]{}][\s,\]}]*(?:["{]|\Z))')
_ALIASES = {
    **dict.fromkeys(("ipython", "pyspark", "cython", "sage"), "python"),
    "c++": "cpp",
    "c#": "csharp",
    "js": "javascript",
    "sh": "bash",
    "shell": "bash",
}
# Databricks gives a cell its language with one sign.
_CELL_MAGIC = re.compile(r"\s*(?P<magic>(?:%%|%(?=(?:sql|md|sh|scala|r|python)\s))(\w+)(.*))")
_AROUND_PYTHON = ("time", "timeit", "capture", "prun", "debug", "px", "memit", "local")
_WRITING = ("writefile", "file")
# Within a string or brackets, what looks like a magic is Python.
_LINE_MAGIC = re.compile(
    r"^[ \t]*+(?:\w[\w, ]*+= *+)?"
    r"(?:(?P<timed>%(?:time|timeit|prun) +(?:-[a-z] *\d* +|(?!))*+(?=\w))"
    r"|(?P<whole>(?:%[A-Za-z]|!(?!=)|\?).*|[\w.]++\?\??$))"
    r"""|(?P<opens>[(\[{])|(?P<closes>[)\]}])|#.*|(?P<quote>"{3}|'{3})(?s:\\.|.)*?(?:(?P=quote)|\Z)"""
    r"""|"(?:[^"\\\n]|\\.|(?!))*+"?|'(?:[^'\\\n]|\\.|(?!))*+'?""",
    re.M,
)
_DEEPEST_INDENT = 32
# A text, and where the file starts and ends spelling it.
_Run = tuple[str, int, int]


class _Cell:
    def __init__(self, kind: str = "code") -> None:
        self.kind = kind
        self.strings: list[tuple[int, int]] = []


def notebook_parts(text: str) -> list[Part]:
    """A few lines of a notebook are read as far as they show. What is not JSON is a cell's code."""
    if not _IS_JSON.match(text):
        kernel, cells = "python", [[(text, 0, len(text))]]
    else:
        kernel, found = _cells(text) if _IS_WHOLE.match(text) else ("python", _loose_cells(text))
        cells = [list(_runs(text, cell)) if cell.kind == "code" else [] for cell in found]
    parts: dict[str | None, Part] = {}
    for number, runs in enumerate(cells, 1):
        code = "".join(run[0] for run in runs)
        language, magics = _read(code, _known(kernel))
        # A magic is no code of the cell's language. Its place is kept by a name.
        masked, rest = list(code), [each if each == "\n" else " " for each in code * bool(magics)]
        for start, end, ending in magics:
            rest[start:end] = code[start:end]
            masked[start:end] = ("_".ljust(end - start - 1) + ending)[: end - start]
        for name, letters in ((language, masked), (None, rest)) if language else ((None, code),):
            if letters:
                part = parts.setdefault(name, Part(name, in_json=True))
                # A cell that is written to a file shares no imports with the others.
                part.takes_imports &= not code.lstrip().startswith(("%%writefile", "%%file"))
                part.open_block(number)
                at = 0
                for own, start, end in runs:
                    part.add("".join(letters[at : (at := at + len(own))]), start, end)
    return list(parts.values())


def code_line_numbers(text: str) -> set[int]:
    """The lines of a whole notebook that hold a cell's code, counted from 0."""
    numbers, line, done = set(), 0, 0
    for start, _ in (s for cell in _cells(text)[1] if cell.kind == "code" for s in cell.strings):
        line, done = line + text.count("\n", done, start), start
        numbers.add(line)
    return numbers


def may_be_source(indent: int) -> bool:
    """Where no field's name shows: Jupyter indents source by 4, Colab by 8, and outputs by more."""
    return indent <= 4 or indent == 8


def _read(code: str, kernel: str | None) -> tuple[str | None, list[tuple[int, int, str]]]:
    """The cell's language, and its magics, each with what must end the name in its place."""
    magics = []
    if opening := _CELL_MAGIC.match(code):
        magics.append((*opening.span("magic"), " "))
        if opening[2] in _WRITING:
            kernel = language_of(opening[3].strip(" \r'\""))
        elif opening[2] not in _AROUND_PYTHON:
            kernel = _known(opening[2])
    at, depth = opening.end() if opening else 0, 0
    while kernel == "python" and (found := _LINE_MAGIC.search(code, at)):
        at, kind = found.end(), found.lastgroup
        if kind not in ("timed", "whole"):
            depth = max(0, depth + (kind == "opens") - (kind == "closes"))
        elif depth:
            at = found.start(kind) + 1
        else:
            is_assigned = "=" in code[found.start() : found.start(kind)]
            ending = ("," if is_assigned else ";") if kind == "timed" else " "
            magics.append((*found.span(kind), ending))
    return kernel, magics


def _known(name: str) -> str | None:
    name = name.lower().rstrip("0123456789. ")
    return _ALIASES.get(name, name if name in EXTENSIONS else None)


def _cells(text: str) -> tuple[str, list[_Cell]]:
    """With the kernel's language."""
    cells: list[_Cell] = []
    keys: list[str] = []  # one for each open bracket
    named = {}
    for token in _TOKEN.finditer(text):
        if token[0] in ("{", "["):
            cells += [_Cell("")] * (keys == ["cells", ""])
            keys.append("")
        elif token[1] is None:
            del keys[-1:]
        elif token[2]:
            keys[-1:] = [token[1]]
        elif keys[:3] == ["cells", "", "source"] and cells:
            cells[-1].strings.append(token.span(1))
        elif keys == ["cells", "", "cell_type"] and cells:
            cells[-1].kind = token[1]
        elif len(keys) == 3 and keys[0] == "metadata":
            named[keys[1], keys[2]] = token[1]
    kernel = named.get(("language_info", "name")) or named.get(("kernelspec", "language"))
    return kernel or "python", cells


def _loose_cells(text: str) -> list[_Cell]:
    cells, key = [_Cell()], "source"
    for token in _TOKEN.finditer(text):
        if token[2]:
            if key == "source" and token[1] != "cell_type" and len(cells) == 1:
                cells[0].strings.clear()  # a cell's source is its last field
            key = token[1]
        elif token[1] is not None and key == "cell_type":
            cells.append(_Cell(token[1]))
        elif token[1] is not None and key == "source":
            lead = text[max(0, token.start() - _DEEPEST_INDENT) : token.start()].rpartition("\n")[2]
            if lead.strip() or may_be_source(len(lead)):
                cells[-1].strings.append(token.span(1))
    return cells


def _runs(text: str, cell: _Cell) -> Iterator[_Run]:
    for span in cell.strings:
        for run in _RUN.finditer(text, *span):
            yield _unescaped(run[0]) if run[0][0] == "\\" else run[0], *run.span()


def _unescaped(escape: str) -> str:
    try:
        return str(json.loads(f'"{escape}"')).encode(errors="replace").decode()
    except ValueError:
        return escape[1]
