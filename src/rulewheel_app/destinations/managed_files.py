"""The files that hold a managed block beside, perhaps, a person's own text."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from rulewheel.errors import BadInputError
from rulewheel_app.destinations.blocks import block_lines, with_block
from rulewheel_app.destinations.instructions import SEE_PROCESS_FILE
from rulewheel_app.destinations.paths import followed, inside, link_target
from rulewheel_app.destinations.scoped_files import is_scoped_file
from rulewheel_app.destinations.write_together import FileEdit, content_of
from rulewheel_app.repo.text_files import TextFile, UncheckableError, as_text

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


class ManagedFiles:
    """Paths that lead to one file share its one block."""

    def __init__(self, top: Path, position: int, in_order: bool = True) -> None:
        """Without `in_order`, a block stays as it is if a merge has only shuffled its lines."""
        self._in_order = in_order
        self._top = top
        self._position = position
        self._paths: dict[Path, str] = {}
        self._bodies: dict[Path, list[str]] = defaultdict(list)
        self._openings: dict[Path, str] = {}
        self._linked: set[Path] = set()  # to remove one would leave a link that leads nowhere

    def put(self, path: str, body: str | None, opening: str = "") -> None:
        """No body clears the block, unless another gives one. `opening` starts a new file."""
        if body is None and self.own_text(path) is None:
            return
        file = inside(self._top, path)
        self._paths.setdefault(file, path)
        if (self._top / path).is_symlink() or link_target(self._top / path):
            self._linked.add(file)
        if body:
            self._bodies[file].append(body)
            self._openings.setdefault(file, opening)

    def real(self, path: str) -> Path:
        return followed(self._top, path)

    def is_filled(self, path: str) -> bool:
        return bool(self._bodies[self.real(path)])

    def own_text(self, path: str) -> str | None:
        """What lies outside the block. None unless it is a text file of this project."""
        file = None
        with suppress(BadInputError):
            data = content_of(inside(self._top, path))
            file = None if data is None else _decoded(path, data)
        return with_block(path, file.text, None, 0) if file else None

    def edits(self) -> list[FileEdit]:
        return [self._edit(file, path) for file, path in self._paths.items()]

    def _edit(self, file: Path, path: str) -> FileEdit:
        old = content_of(file)
        known = _decoded(path, self._openings[file].encode() if old is None else old)
        body = "\n\n".join(self._bodies[file]) or None
        text = with_block(path, known.text, body, self._position)
        is_shuffled = not self._in_order and block_lines(path, text) == block_lines(
            path, known.text
        )
        if text == known.text or (is_shuffled and body):
            return FileEdit(path, file, old, old)
        rest = _FRONT_MATTER.sub("", text) if is_scoped_file(path) else text
        is_bare = is_scoped_file(path) and not rest.strip()  # a formatter adds an empty line
        if (rest in ("", SEE_PROCESS_FILE) or is_bare) and file not in self._linked:
            return FileEdit(path, file, old, None)
        # A legacy encoding may lack a rule's letters, which Markdown can also give by number.
        fitted = text.encode(known.encoding, "xmlcharrefreplace").decode(known.encoding)
        return FileEdit(path, file, old, known.encoded(fitted))


def _decoded(path: str, data: bytes) -> TextFile:
    try:
        file = as_text(data)
    except UncheckableError as error:
        raise BadInputError(f"cannot write {path}: {error}") from error
    if file is None:
        raise BadInputError(f"cannot write {path}: it is not text")
    return file
