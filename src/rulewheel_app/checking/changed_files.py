"""The files that the work tree or the index changes, each with its earlier version."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rulewheel.errors import WrongCallError
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel_app.repo.git import (
    BlobReader,
    ChangedPath,
    GitRefusedError,
    git_line,
    git_paths,
    parse_raw_diff,
    resolve_commit,
    run_git,
)
from rulewheel_app.repo.incoming_commits import incoming_changes, merge_heads
from rulewheel_app.repo.text_files import UncheckableError, read_file


class Origin(NamedTuple):
    """A file in some commit. With no `blob`, it is there just as it is now."""

    path: str
    blob: str | None


# For each change that git is bringing in, the file at its start and at its end.
Merged = tuple[tuple[Origin | None, Origin | None], ...]


@dataclass(frozen=True)
class Difference:
    path: str
    origin: Origin | None
    staged_blob: str | None = None
    unmerged: bool = False
    merged: Merged = ()

    @property
    def earlier_blob(self) -> str | None:
        return self.origin.blob if self.origin else None


def staged_differences(root: Path, base: str | None) -> list[Difference]:
    found = [
        Difference(change.path, _origin(change), change.blob, unmerged=change.status == "U")
        for change in _changes(root, baseline(root, base), "--cached")
        if change.blob or change.status == "U"
    ]
    return found if base else _with_incoming(root, found, "--cached")


def work_tree_differences(root: Path, base: str | None) -> list[Difference]:
    """May include a file that was only touched."""
    changes = _changes(root, baseline(root, base))
    listed = git_paths(root, "ls-files", "--others", "--exclude-standard")
    untracked = [path for path in listed if not (path.endswith("/") or (root / path).is_symlink())]
    deleted = [old for change in changes if change.status == "D" and (old := _origin(change))]
    origins = _origins(root, untracked, deleted) if untracked and deleted else {}
    tracked = [Difference(change.path, _origin(change)) for change in changes if change.blob]
    return [
        *(tracked if base else _with_incoming(root, tracked)),
        *(Difference(path, origins.get(path)) for path in untracked),
    ]


def committed_differences(root: Path, start: str, end: str) -> list[Difference]:
    changes = raw_changes(root, start, end)
    return [Difference(each.path, _origin(each), each.blob) for each in changes if each.blob]


def _origin(change: ChangedPath) -> Origin | None:
    return Origin(change.old_path, change.old_blob) if change.old_blob else None


def _with_incoming(root: Path, found: list[Difference], *options: str) -> list[Difference]:
    def origins_in(commit: str | None) -> list[Origin | None]:
        if commit is None:
            return [None] * len(found)
        changed = {each.path: _origin(each) for each in _changes(root, commit, *options)}
        return [changed.get(each.path, Origin(each.path, None)) for each in found]

    for start, end in incoming_changes(root) if found else ():
        found = [
            replace(each, merged=(*each.merged, (old, new))) if old != new else each
            for each, old, new in zip(found, origins_in(start), origins_in(end), strict=True)
        ]
    return found


def raw_changes(root: Path, *sides: str) -> list[ChangedPath]:
    """Of any kind, and never a file that was only touched. `sides` are as `git diff` takes them."""
    command = ("diff", "--raw", "-z", "--no-abbrev", "-M", "--ignore-submodules=dirty", *sides)
    output = run_git(root, *command, "--")
    return [change for change in parse_raw_diff(output) if isinstance(change, ChangedPath)]


def range_ends(written: str) -> tuple[str, str]:
    """Of `A..B`. One that is left out is HEAD."""
    first, dots, last = written.replace("...", "..").partition("..")
    if not dots:
        raise WrongCallError("--commits takes a range, as in main..HEAD, or X~..X for one commit")
    return first or "HEAD", last or "HEAD"


def commit_range(root: Path, written: str) -> tuple[str, str]:
    """The commit at which B forks from A, and B."""
    first, last = range_ends(written)
    return _fork(root, first, end := _commit(root, last), last), end


def has_tracked_changes(root: Path, staged: bool) -> bool:
    command = ("diff", "--name-only", "-z", *["--cached"] * staged)
    return bool(run_git(root, *command, baseline(root, None), "--"))


def _changes(root: Path, commit: str, *options: str) -> list[ChangedPath]:
    command = ("diff-index", "--raw", "-z", "--no-abbrev", "-M", "--ignore-submodules", *options)
    output = run_git(root, *command, commit, "--")
    return [change for change in parse_raw_diff(output) if isinstance(change, ChangedPath)]


def baseline(root: Path, base: str | None) -> str:
    head = resolve_commit(root, "HEAD")
    if base is None:
        return head or git_line(root, "hash-object", "-t", "tree", "--stdin")  # the empty tree
    return _fork(root, base, head, "HEAD", *merge_heads(root)) if head else _commit(root, base)


def _commit(root: Path, name: str) -> str:
    if (commit := resolve_commit(root, name)) is None:
        raise WrongCallError(f"{name!r} is not a commit of this repository; it may need fetching")
    return commit


def _fork(root: Path, base: str, end: str, its_name: str, *merging: str) -> str:
    """As it will be once those that are `merging` have joined `end`."""
    try:
        return git_line(root, "merge-base", _commit(root, base), end, *merging)
    except GitRefusedError as error:
        cause = error.cause or "in a shallow clone, run `git fetch --unshallow`"
        raise WrongCallError(f"{base!r} and {its_name} have no common ancestor: {cause}") from error


def _origins(root: Path, untracked: list[str], deleted: list[Origin]) -> dict[str, Origin]:
    """The deleted file that each was moved from. Git sees a move only once it is staged."""
    holders: defaultdict[bytes, list[int]] = defaultdict(list)
    sizes = []
    with BlobReader(root, MAX_CHECKED_FILE_BYTES) as blobs:
        for index, (old_path, blob) in enumerate(deleted):
            data = blobs.read(blob or "", old_path)
            lines = _lines(data) if isinstance(data, bytes) else set()
            sizes.append(len(lines))
            for line in lines:
                holders[line].append(index)
    candidates = []
    for path in untracked:
        try:
            lines = _lines(read_file(root / path))
        except UncheckableError:  # the scan reports it
            continue
        shared = Counter(index for line in lines for index in holders.get(line, ()))
        for index, count in shared.items():
            if (likeness := count / max(sizes[index], len(lines))) >= 0.5:
                candidates.append((-likeness, path, index))
    origins, taken = {}, set()
    for _, path, index in sorted(candidates):
        if path not in origins and index not in taken:  # a second copy is new code
            origins[path] = deleted[index]
            taken.add(index)
    return origins


def _lines(data: bytes) -> set[bytes]:
    return {line.strip() for line in data.splitlines()} - {b""}
