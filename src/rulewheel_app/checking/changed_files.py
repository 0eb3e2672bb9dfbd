"""The files that the work tree or the index changes, each with its earlier version."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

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
from rulewheel_app.repo.text_files import UncheckableError, read_file


@dataclass(frozen=True)
class Difference:
    path: str
    earlier_blob: str | None
    staged_blob: str | None = None
    unmerged: bool = False


def staged_differences(root: Path, base: str | None) -> list[Difference]:
    return [
        Difference(change.path, change.old_blob, change.blob, unmerged=change.status == "U")
        for change in _changes(root, base, "--cached")
        if change.blob or change.status == "U"
    ]


def work_tree_differences(root: Path, base: str | None) -> list[Difference]:
    """May include a file that was only touched."""
    changes = _changes(root, base)
    listed = git_paths(root, "ls-files", "--others", "--exclude-standard")
    untracked = [path for path in listed if not (path.endswith("/") or (root / path).is_symlink())]
    deleted = [change.old_blob for change in changes if change.status == "D" and change.old_blob]
    origins = _origins(root, untracked, deleted) if untracked and deleted else {}
    return [
        *(Difference(change.path, change.old_blob) for change in changes if change.blob),
        *(Difference(path, origins.get(path)) for path in untracked),
    ]


def committed_differences(root: Path, start: str, end: str) -> list[Difference]:
    changes = raw_changes(root, start, end)
    return [Difference(each.path, each.old_blob, each.blob) for each in changes if each.blob]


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


def _changes(root: Path, base: str | None, *options: str) -> list[ChangedPath]:
    command = ("diff-index", "--raw", "-z", "--no-abbrev", "-M", "--ignore-submodules", *options)
    output = run_git(root, *command, baseline(root, base), "--")
    return [change for change in parse_raw_diff(output) if isinstance(change, ChangedPath)]


def baseline(root: Path, base: str | None) -> str:
    head = resolve_commit(root, "HEAD")
    if base is None:
        return head or git_line(root, "hash-object", "-t", "tree", "--stdin")  # the empty tree
    return _fork(root, base, head, "HEAD") if head else _commit(root, base)


def _commit(root: Path, name: str) -> str:
    if (commit := resolve_commit(root, name)) is None:
        raise WrongCallError(f"{name!r} is not a commit of this repository; it may need fetching")
    return commit


def _fork(root: Path, base: str, end: str, its_name: str) -> str:
    try:
        return git_line(root, "merge-base", _commit(root, base), end)
    except GitRefusedError as error:
        cause = error.cause or "in a shallow clone, run `git fetch --unshallow`"
        raise WrongCallError(f"{base!r} and {its_name} have no common ancestor: {cause}") from error


def _origins(root: Path, untracked: list[str], deleted: list[str]) -> dict[str, str]:
    """The deleted blob that each file was moved from. Git sees a move only once it is staged."""
    holders: defaultdict[bytes, list[int]] = defaultdict(list)
    sizes = []
    with BlobReader(root, MAX_CHECKED_FILE_BYTES) as blobs:
        for index, blob in enumerate(deleted):
            lines = _lines(data) if isinstance(data := blobs.read(blob), bytes) else set()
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
