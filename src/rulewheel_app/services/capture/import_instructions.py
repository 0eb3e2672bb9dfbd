"""Importing the directives of a repository's instruction files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulewheel.domain.channels import INSTRUCTIONS_SOURCE
from rulewheel.domain.corrections import Directive
from rulewheel.errors import WrongCallError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.text.passages import directive_id
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.services.capture.capture_rows import Capture, CaptureCounts
from rulewheel_app.services.capture.watch_directives import Marked, mark_directives
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.instructions.directives import directive_rows
from rulewheel_app.sources.instructions.find_files import InstructionFile, InstructionFiles
from rulewheel_app.sources.rows import Row


@dataclass(frozen=True)
class InstructionsRead:
    """By path: how many directives each file holds, and why the others were not read."""

    tally: CaptureCounts
    files: dict[str, int]
    unreadable: dict[str, str]
    left_out: dict[str, str]
    gone: int


def import_directives(
    workspace: Workspace,
    folder: Path,
    paths: Sequence[Path] = (),
    reject: Callable[[DeadLetter], None] = lambda _: None,
) -> InstructionsRead:
    """Durable when it returns. A folder among `paths` stands for the instruction files in it."""
    checkout = Checkout(folder)
    found = InstructionFiles(Path(checkout.top))
    given = [_from_top(found.top, folder / path) for path in paths]
    names = [n for n in found.names() if not given or any(map(Path(n).is_relative_to, given))]
    files = found.read(names, [name for name in given if not (found.top / name).is_dir()])
    tally, marked = _capture(workspace, checkout, files, reject)
    counts = {file.path: len(file.passages) for file in files}
    left_out = {path: why for path, why in found.left_out.items() if path not in counts}
    return InstructionsRead(tally, counts, found.unreadable, left_out, len(marked.gone))


def follow_directives(workspace: Workspace, folder: Path) -> int:
    """Without being asked. Returns how many have just left their files, once that is applied."""
    marked = mark_directives(workspace, folder, {})
    if marked.gone:  # a line that was changed or moved is a new directive
        checkout, paths = Checkout(folder), set(marked.gone.values())
        found = InstructionFiles(Path(checkout.top))
        changed = [
            file
            for file in found.read(found.names())
            if file.path in paths
            or any(directive_id(p, one) in marked.gone for one in file.passages for p in paths)
        ]
        _capture(workspace, checkout, changed, lambda _: None)
    if (marked.gone or marked.back) and not workspace.deployment.settings.kafka_servers:
        workspace.deployment.settle(workspace.project)
    return len(marked.gone)


def _capture(
    workspace: Workspace,
    checkout: Checkout,
    files: Sequence[InstructionFile],
    reject: Callable[[DeadLetter], None],
) -> tuple[CaptureCounts, Marked]:
    capture, paths = Capture(workspace, INSTRUCTIONS_SOURCE, reject, strict_ids=False), {}
    for row in directive_rows(files, checkout.repo):
        capture.add(row)
        if isinstance(row, Row) and row.id and isinstance(row.correction.content, Directive):
            paths[row.id] = row.correction.content.path
    capture.flush()
    return capture.tally, mark_directives(workspace, Path(checkout.top), paths)


def _from_top(top: Path, path: Path) -> str:
    if not os.path.lexists(path):
        raise WrongCallError(f"there is no {path}")
    place = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if not place.is_relative_to(top):
        raise WrongCallError(f"{path} lies outside the repository, {top}")
    return place.relative_to(top).as_posix()
