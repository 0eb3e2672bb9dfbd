"""Changing several files as one.

Every new and old content is staged first, so that a full disk fails before anything changes and
an undo needs no room. What is left is renames. After a kill among those, the next sync finishes
the work: it needs no record, because it works out every file afresh.
"""

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.repo.text_files import write_stand_in


@dataclass(frozen=True)
class FileEdit:
    """`path` is for showing, and `file` is real. None stands for no file."""

    path: str
    file: Path
    old: bytes | None
    new: bytes | None


def content_of(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def write_together(edits: Sequence[FileEdit], stage: Path) -> None:
    """`stage` is a folder for this alone, on the same file system. The caller holds the lock."""
    path = stage.name
    try:
        with ExitStack() as undo:
            shutil.rmtree(stage, ignore_errors=True)
            _make_folder(stage.parent, undo)
            undo.callback(shutil.rmtree, stage, ignore_errors=True)
            stage.mkdir()
            (stage / ".gitignore").write_text("*\n")
            for number, edit in enumerate(edits):
                path = edit.path
                for side, data in (("old", edit.old), ("new", edit.new)):
                    if data is not None:
                        write_stand_in(stage / f"{number}.{side}", data, edit.file)
            for number, edit in enumerate(edits):
                path = edit.path
                _apply(edit, stage / f"{number}.old", stage / f"{number}.new", undo)
            undo.pop_all()
    except OSError as error:
        raise RulewheelError(f"cannot write {path}: {error.strerror or error}") from error
    shutil.rmtree(stage, ignore_errors=True)
    for edit in edits:
        if edit.new is None and edit.file.is_relative_to(stage.parent):
            with suppress(OSError):  # it holds something else
                os.removedirs(edit.file.parent)


def _apply(edit: FileEdit, old: Path, new: Path, undo: ExitStack) -> None:
    if content_of(edit.file) != edit.old:
        raise RulewheelError(f"{edit.path} changed while it was being synced")
    _make_folder(edit.file.parent, undo)
    if edit.new is None:
        edit.file.unlink()
    else:
        new.replace(edit.file)
    if edit.old is None:
        undo.callback(edit.file.unlink)
    else:
        undo.callback(old.replace, edit.file)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)
