"""A repository's newest commits as actions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Literal

from rulewheel.actions.action import Action, Sides
from rulewheel.actions.change_actions import TouchedFile, actions_of_change
from rulewheel_app.repo.git import BlobReader, ChangedPath, parse_raw_diff, resolve_commit, run_git
from rulewheel_app.repo.text_files import plain_text

_HOW: dict[str, Literal["created", "deleted"]] = {"A": "created", "D": "deleted"}


@dataclass(frozen=True)
class PastCommit:
    id: str
    time: datetime
    subject: str
    actions: Sequence[Action]


def newest_commits(repo: Path, most: int, blobs: BlobReader) -> list[PastCommit]:
    """Without merges. A file's text is read from `blobs` only if a check asks for it."""
    if not (head := resolve_commit(repo, "HEAD")):
        return []
    log = run_git(repo, "log", "-z", "--no-merges", f"-{most}", "--format=%H %ct %B", head, "--")
    rows = [row.split(" ", 2) for row in log.decode(errors="replace").split("\0")[:-1]]
    ids = "".join(f"{row[0]}\n" for row in rows).encode()
    raw = run_git(repo, "diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames", stdin=ids)
    files: dict[str, list[TouchedFile]] = {}
    own: list[TouchedFile] = []
    for each in parse_raw_diff(raw):
        if isinstance(each, str):
            own = files[each] = []
        else:
            sides = cache(partial(_sides, each, blobs))
            own.append(TouchedFile(each.path, _HOW.get(each.status, "changed"), sides))
    return [
        PastCommit(
            id_,
            datetime.fromtimestamp(min(int(time or 0), 2**33), UTC),
            message.partition("\n")[0],
            actions_of_change(files.get(id_, ()), message),
        )
        for id_, time, message in rows
    ]


def _sides(change: ChangedPath, blobs: BlobReader) -> Sides:
    read = (blobs.read(blob) if blob else b"" for blob in (change.old_blob, change.blob))
    old, new = (plain_text(data) if isinstance(data, bytes) else None for data in read)
    return Sides("", "", whole=False) if old is None or new is None else Sides(old, new, whole=True)
