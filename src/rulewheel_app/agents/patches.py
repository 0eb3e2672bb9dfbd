"""The `*** Begin Patch` format, in which OpenAI's models edit files."""

import os

from rulewheel_app.agents.writes import WholeFile, Write


class _Hunk:
    """It lies below its `anchor` line, if it has one. Its lines keep their marks."""

    def __init__(self, anchor: str) -> None:
        self.anchor = anchor
        self.lines: list[str] = []
        self.at_end = False

    def without(self, mark: str) -> list[str]:
        return [line[1:] for line in self.lines if not line.startswith(mark)]


class _Update(Write):
    def __init__(self, path: str, body: list[str]) -> None:
        super().__init__(path)
        self._hunks = [_Hunk("")]
        for line in body:
            if line.startswith("*** Move to: "):
                self.path = line.partition(": ")[2].strip()
            elif line.startswith("*** End of File"):
                self._hunks[-1].at_end = True
            elif line.startswith("@@"):
                self._hunks.append(_Hunk(line[2:].strip()))
            elif line[:1] in " +-":
                self._hunks[-1].lines.append(line)

    def applied(self, before: str) -> str | None:
        lines, done = before.removesuffix("\n").split("\n"), 0
        for hunk in self._hunks:
            if hunk.anchor:
                if (anchor := _place_of([hunk.anchor], lines, done)) is None:
                    return None
                done = anchor + 1
            old, new = hunk.without("+"), hunk.without("-")
            if not old:  # with no context, it adds to the end
                lines += new
                continue
            start = _place_of(old, lines, max(len(lines) - len(old), 0) if hunk.at_end else done)
            if start is None:
                return None
            lines[start : start + len(old)] = new
            done = start + len(new)
        return "\n".join(lines) + "\n"

    def sides(self) -> tuple[str, str]:
        old, new = ([line for h in self._hunks for line in h.without(mark)] for mark in "+-")
        return "\n".join(old), "\n".join(new)


def writes_in(patch: str, folder: str = "") -> list[Write]:
    text = patch.replace("\r\n", "\n").encode(errors="replace").decode()
    sections: list[tuple[str, str, list[str]]] = [("", "", [])]
    for line in text.split("\n"):
        if line.startswith(("*** Add File: ", "*** Update File: ", "*** Delete", "*** End Patch")):
            sections.append((line.split()[1], line.partition(": ")[2].strip(), []))
        else:
            sections[-1][2].append(line)
    writes: list[Write] = []
    for action, path, body in sections:
        if action == "Add":
            writes.append(WholeFile(path, "".join(f"{line[1:]}\n" for line in body if line)))
        elif action == "Update":
            while body and not body[-1]:
                body.pop()
            writes.append(_Update(path, body))
    for write in writes:
        write.path, write.source = (os.path.join(folder, p) for p in (write.path, write.source))
    return writes


def _place_of(wanted: list[str], lines: list[str], start: int) -> int | None:
    """As Codex looks: exactly, and then whatever the spaces around each line."""
    for tidy in (str, str.rstrip, str.strip):
        sought, among = list(map(tidy, wanted)), list(map(tidy, lines))
        for place in range(start, len(lines) - len(wanted) + 1):
            if among[place] == sought[0] and among[place : place + len(sought)] == sought:
                return place
    return None
