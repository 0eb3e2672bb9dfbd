"""One of an agent's files: read as it was saved, and written back the same way."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from rulewheel.errors import BadInputError, RulewheelError
from rulewheel_app.repo.git import run_git
from rulewheel_app.repo.text_files import TextFile, as_text, read_file, replace_file


@dataclass(frozen=True)
class AgentFile:
    """`data` is None if there is no such file. Errors are clauses about the file."""

    top: Path
    name: str
    data: bytes | None
    saved: TextFile

    @classmethod
    def read(cls, top: Path, name: str) -> Self:
        _refuse_a_strangers_link(top, name)
        data = read_file(top / name) if os.path.lexists(top / name) else None
        if (saved := as_text(data or b"")) is None:
            raise BadInputError("it is not text")
        return cls(top, name, data, saved)

    def write(self, text: str) -> None:
        file, data = self.top / self.name, self.saved.encoded(text)
        if self.data is None:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(exist_ok=False)  # one that appeared meanwhile is somebody's
        replace_file(file, self.data or b"", data)

    def delete(self, kept: frozenset[str]) -> None:
        """With the folders that it leaves empty, except those to be kept."""
        (self.top / self.name).unlink()
        with suppress(OSError):
            for folder in chain_of(self.name)[1:]:
                if folder not in kept:
                    (self.top / folder).rmdir()


def chain_of(name: str) -> list[str]:
    """The file, then each folder above it within the repository."""
    return [name, *map(str, PurePosixPath(name).parents[:-1])]


def _refuse_a_strangers_link(top: Path, name: str) -> None:
    """A person may link to their own dotfiles. A link that came with a clone must stay inside."""
    for link in chain_of(name):
        place = top / link
        if place.is_symlink() and not Path(os.path.realpath(place)).is_relative_to(top.resolve()):
            try:
                committed = run_git(top, "ls-files", "--", link)
            except RulewheelError:  # no repository, so nothing came with one
                continue
            if committed:
                raise BadInputError(f"the committed link {link} leads out of the repository")
