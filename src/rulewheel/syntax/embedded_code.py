"""Code within a file of another form, such as a notebook or a component, and where it lies."""

import json
from bisect import bisect_right
from collections.abc import Iterator

from rulewheel.syntax.languages import EXTENSIONS, HOSTS


class Part:
    """All that a file holds in one language, as one text. With no language, it is the rest.

    A block is one cell or script.
    """

    def __init__(self, language: str | None, in_json: bool = False) -> None:
        self.language = language
        self.in_json = in_json
        self.takes_imports = True  # whether one at the top serves every block
        self.text = ""
        self._pieces: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._places: list[tuple[int, int, int]] = []
        self._blocks: list[tuple[int, int]] = []

    @property
    def extension(self) -> str:
        """A scope that names files with it covers this code too."""
        return EXTENSIONS[self.language][0] if self.language else ""

    def open_block(self, number: int) -> None:
        if self._pieces and not self._pieces[-1].endswith("\n"):
            self._pieces.append("\n")
            self._length += 1
        self._blocks.append((self._length, number))

    def add(self, text: str, start: int, end: int) -> None:
        """What the file spells from `start` to `end`: the same text, or one escape."""
        if text:
            self._starts.append(self._length)
            self._places.append((start, end, len(text)))
            self._pieces.append(text)
            self._length += len(text)

    def finished(self) -> "Part":
        self.text = "".join(self._pieces)
        return self

    def in_file(self, offset: int, is_end: bool = False) -> int:
        at = max(0, bisect_right(self._starts, offset - is_end) - 1)
        (start, end, length), within = self._places[at], offset - self._starts[at]
        return end if within >= length else start + within

    def cell_at(self, offset: int) -> tuple[int, int]:
        """The number of the block, and where it starts."""
        start, number = self._blocks[bisect_right(self._blocks, offset, key=lambda b: b[0]) - 1]
        return number, start

    def _edits(self, code: str) -> Iterator[tuple[int, int, str]]:
        from rulewheel.text.sequences import Gap, common_ends, differences

        old, new = self.text.splitlines(True), code.splitlines(True)
        gaps, at, done = differences(old, new), 0, 0
        if len(old) == len(new):  # where lines repeat, a diff may carry one into another block
            in_place = [Gap(n, n + 1, n, n + 1) for n, line in enumerate(old) if line != new[n]]
            if len(in_place) <= sum(max(b - a, d - c) for a, b, c, d in gaps):
                gaps = in_place
        for a, b, c, d in gaps:
            at, done = at + sum(map(len, old[done:a])), a
            pairs = [("".join(old[a:b]), "".join(new[c:d]))]
            start = at
            for was, now in zip(old[a:b], new[c:d], strict=True) if b - a == d - c else pairs:
                head, tail = common_ends(was, now)
                yield start + head, start + len(was) - tail, now[head : len(now) - tail]
                start += len(was)

    def written_into(self, path: str, file: str, code: str) -> str | None:
        """The file with `code` for this part. None if anything else would change with it."""
        pieces, done = [], 0
        for start, end, text in self._edits(code):
            first = self.in_file(start)
            last = self.in_file(end, is_end=True) if end > start else first
            if self.cell_at(start) != self.cell_at(max(start, end - 1)):
                return None
            spelled = json.dumps(text, ensure_ascii=False)[1:-1] if self.in_json else text
            pieces += [file[done:first], spelled]
            done = last
        written = "".join(pieces) + file[done:]
        wanted = {p.language: p.text for p in parts_of(path, file)} | {self.language: code}
        found = {part.language: part.text for part in parts_of(path, written)}
        same = all(found.get(name, "").split() == text.split() for name, text in wanted.items())
        return written if same else None


def is_host(path: str) -> bool:
    """Whether files of this name hold code within something else."""
    return _suffix(path) in HOSTS


def is_notebook(path: str) -> bool:
    return _suffix(path) == ".ipynb"


def parts_of(path: str, text: str, is_excerpt: bool = False) -> list[Part]:
    """Of a host. An excerpt may start anywhere, so what surrounds its code may not show."""
    from rulewheel.syntax.markup import markup_parts
    from rulewheel.syntax.notebook import notebook_parts

    suffix = _suffix(path)
    parts = notebook_parts(text) if is_notebook(path) else markup_parts(text, suffix, is_excerpt)
    return [part for part in map(Part.finished, parts) if part.text.strip()]


def python_of(path: str, text: str) -> str:
    """A notebook's Python cells. It reads as that notebook again, less its outputs and prose."""
    return "".join(part.text for part in parts_of(path, text) if part.language == "python")


def _suffix(path: str) -> str:
    return "." + path.rpartition(".")[2].lower() if "." in path else ""
