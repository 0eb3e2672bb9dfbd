"""A repository's instruction files, each once, with the files that it speaks of."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from rulewheel.checks.managed_block import PROSE_SUFFIXES, block_markers
from rulewheel.errors import BadInputError, RulewheelError
from rulewheel.text.decode import decode
from rulewheel.text.passages import Document, Passage
from rulewheel_app.agents import all_agents
from rulewheel_app.agents.agent import AGENTS_FILE
from rulewheel_app.destinations.front_matter import scope_in, split_front_matter
from rulewheel_app.destinations.instructions import SEE_PROCESS_FILE
from rulewheel_app.destinations.paths import real_inside
from rulewheel_app.repo.git import git_paths
from rulewheel_app.repo.text_files import as_text, read_file

NAMES = (
    AGENTS_FILE,
    *(name for a in all_agents() for name in (a.instruction_file, *a.other_files) if name),
    *(agent.scoped_file.format("*") for agent in all_agents() if agent.scoped_file),
)
# A star also stands for folders, as rule files may be sorted into some.
_PATTERNS = (re.escape(name).replace(r"\*", ".+") for name in NAMES)
_NAMED = re.compile(rf"((?:[^/]+/)*?)(?:{'|'.join(_PATTERNS)})")


@dataclass
class InstructionFile:
    """`path` is the real file's. An empty scope is everywhere."""

    path: str
    scope: tuple[str, ...]
    passages: list[Passage]
    imports: list[str]


class InstructionFiles:
    """`unreadable` and `left_out` say why, by path, of the files that were met and not read."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.unreadable: dict[str, str] = {}
        self.left_out: dict[str, str] = {}

    def names(self) -> list[str]:
        """Those that agents look for, the widest first."""
        linked = (f.relative_to(self.top).as_posix() for n in NAMES for f in self.top.glob(n))
        found = {name for name in (*self._shared, *linked) if _NAMED.fullmatch(name)}
        there = (name for name in found if os.path.lexists(self.top / name))
        return sorted(there, key=lambda name: (name.count("/"), name != AGENTS_FILE, name))

    def read(self, names: Sequence[str], chosen: Sequence[str] = ()) -> list[InstructionFile]:
        """With all that they import. A private file is read only if it is among the `chosen`."""
        files: dict[str, InstructionFile] = {}
        waiting: list[tuple[str, InstructionFile | None]] = [(n, None) for n in (*names, *chosen)]
        for name, importer in waiting:
            if not (file := self._file(name, importer, name in chosen)):
                continue
            known = files.setdefault(file.path, file)
            if known is not file:
                wider = tuple(dict.fromkeys(known.scope + file.scope)) if file.scope else ()
                has_its_own = importer and _NAMED.fullmatch(file.path)
                if has_its_own or not known.scope or wider == known.scope:
                    continue
                known.scope = wider
            waiting += [(imported, known) for imported in known.imports]
        return list(files.values())

    def _file(
        self, name: str, importer: InstructionFile | None, is_chosen: bool
    ) -> InstructionFile | None:
        try:
            path = real_inside(self.top, name).relative_to(self.top).as_posix()
        except BadInputError:
            self.left_out[name] = "it leads out of the repository"
            return None
        is_private = path not in self._shared or ".local." in PurePosixPath(path).name
        if is_private and not is_chosen and (self.top / path).exists():
            self.left_out[path] = "it is private, and rules are public. Name it to read it"
            return None
        try:
            fields, text = split_front_matter(_own_text(self.top / path))
            folder = _folder_of(name)
            scope = tuple(_within(folder, glob) for glob in scope_in(fields))
        except RulewheelError as error:
            self.unreadable[name] = str(error)
            return None
        if importer and not _NAMED.fullmatch(name):
            scope = scope or importer.scope
        elif folder and not scope:
            scope = (f"{folder}**",)
        document = Document(text)
        return InstructionFile(
            path, scope, document.passages(), list(self._imported(path, document.imports()))
        )

    def _imported(self, path: str, names: Sequence[str]) -> Iterator[str]:
        for name in names:
            target = os.path.normpath(Path(path).parent / name).replace(os.sep, "/")
            suffix = PurePosixPath(name).suffix.lower()
            if name.startswith("~") or target.startswith(("/", "../")):
                if suffix in PROSE_SUFFIXES:
                    self.left_out[name] = "it leads out of the repository"
            elif suffix in ("", *PROSE_SUFFIXES) and _is_file(self.top / target):
                yield target

    @cached_property
    def _shared(self) -> set[str]:
        """The files that git does not ignore."""
        if os.path.lexists(self.top / ".git"):
            return {*git_paths(self.top, "ls-files", "--cached", "--others", "--exclude-standard")}
        return {file.relative_to(self.top).as_posix() for file in self.top.rglob("*")}


def passages_at(top: Path, path: str) -> list[Passage] | None:
    """A file that is not there has none. None if it cannot be read, as in a merge."""
    try:
        file = real_inside(top, path)
        text = _own_text(file) if _is_file(file) else ""
        return Document(split_front_matter(text)[1]).passages()
    except RulewheelError:
        return None


def _is_file(file: Path) -> bool:
    try:
        return file.is_file()
    except OSError:  # any word may follow an `@`, however long
        return False


def _own_text(file: Path) -> str:
    """Without what a sync wrote. Every line keeps its number."""
    data = read_file(file)
    if as_text(data) is None:
        raise BadInputError("it is not text")
    text = re.sub(r"\r\n?", "\n", decode(data)).replace(SEE_PROCESS_FILE, "\n")
    text = text.replace("\xa0", " ")  # as from a web page. Markdown would see no list or heading
    marks = "".join(re.findall(r"^(?=<{7} |={7}$|>{7} ).", text, re.MULTILINE))
    if "<=>" in marks:
        raise BadInputError("it has a merge conflict")
    if markers := block_markers(text):
        if [marker[2] for marker in markers] != ["begin", "end"]:
            raise BadInputError("the markers of Rulewheel's block are not one begin and one end")
        start, end = markers[0].start(), markers[1].end()
        return text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return text


def _folder_of(name: str) -> str:
    """The one that it speaks of, as a glob with a final slash. `.claude/` speaks of its parent."""
    found = _NAMED.fullmatch(name)
    folder = re.sub(r"(?<![^/])\.[^/]+/$", "", found[1]) if found else ""
    return re.sub(r"[\\*?\[\]{},]|^[!#]", r"\\\g<0>", folder)


def _within(folder: str, glob: str) -> str:
    sign, glob = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    if not folder or glob.startswith(folder):
        return sign + glob
    return sign + folder + (glob.lstrip("/") if "/" in glob.rstrip("/") else f"**/{glob}")
