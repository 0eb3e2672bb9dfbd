"""The files to check."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.checking.changed_files import (
    Difference,
    Merged,
    Origin,
    commit_range,
    committed_differences,
    staged_differences,
    work_tree_differences,
)
from rulewheel_app.checking.walk import UNCHECKED_FOLDERS, walk
from rulewheel_app.destinations.scoped_files import is_scoped_file
from rulewheel_app.repo.checkout import git_top
from rulewheel_app.repo.committed_project import top_of
from rulewheel_app.repo.git import git_paths, resolve_commit

_GENERATED = "it is generated from the rules"


@dataclass(frozen=True)
class Target:
    """`path` is for showing, and scopes are matched on `repo_path`.

    With a `staged_blob`, that is checked in place of the file. With an `origin`, only the
    violations that it lacks count, less those `merged` in. One that is `named` is reported
    if it is not checked.
    """

    path: str
    repo_path: str
    file: Path
    staged_blob: str | None = None
    origin: Origin | None = None
    named: bool = False
    merged: Merged = ()


@dataclass(frozen=True)
class Skipped:
    """It `blocks` if a rule that blocks might have found something there."""

    path: str
    reason: str
    blocks: bool = False


@dataclass(frozen=True)
class Targets:
    """`repository` is where the blobs are."""

    files: tuple[Target, ...]
    skipped: tuple[Skipped, ...]
    repository: Path


def path_targets(paths: Sequence[str], cwd: Path) -> Targets:
    """Files, and what folders hold. No path means the current folder. Git is not needed."""
    cwd = cwd.resolve()
    files: dict[Path, Target] = {}
    skipped = []
    for given in paths or ["."]:
        place = located(given, cwd)
        if not os.path.lexists(place):
            raise WrongCallError(f"no such file or folder: {given}")
        for found in _under(place, given if paths else "", cwd):
            if isinstance(found, Skipped):
                skipped.append(found)
            elif not is_generated(found.repo_path):
                files.setdefault(found.file, found)
            elif found.named:
                skipped.append(Skipped(found.path, _GENERATED))
    return Targets(tuple(files.values()), tuple(skipped), cwd)


def diff_targets(paths: Sequence[str], cwd: Path, base: str | None = None) -> Targets:
    """What the work tree changes against HEAD, or against HEAD's merge base with `base`."""
    root = _work_tree(cwd)
    return _narrowed(work_tree_differences(root, base), paths, root, cwd.resolve())


def staged_targets(paths: Sequence[str], cwd: Path, base: str | None = None) -> Targets:
    """What the index changes against HEAD, or against HEAD's merge base with `base`."""
    root = _work_tree(cwd)
    return _narrowed(staged_differences(root, base), paths, root, cwd.resolve())


def commit_targets(paths: Sequence[str], cwd: Path, commits: str) -> Targets:
    """What a range of commits changes, taken together."""
    root = _work_tree(cwd)
    changed = committed_differences(root, *commit_range(root, commits))
    return _narrowed(changed, paths, root, cwd.resolve())


def pre_commit_targets(paths: Sequence[str], cwd: Path) -> tuple[Targets, bool]:
    """pre-commit names files, but not why. Also whether they are compared with a commit.

    In a commit only what is new counts. Other files, as with `--all-files`, count whole.
    """
    if base := os.environ.get("PRE_COMMIT_FROM_REF"):
        chosen, compared = diff_targets(paths, cwd, base), True
    else:
        chosen = staged_targets(paths, cwd)
        unstaged = git_paths(chosen.repository, "diff", "--name-only")
        is_staged = not chosen.skipped and {t.repo_path for t in chosen.files}.isdisjoint(unstaged)
        compared = is_staged or not paths or "GIT_INDEX_FILE" in os.environ
        chosen = chosen if compared else path_targets(paths, cwd)
    # Nobody chose these names, so a file that no rule concerns is not worth a line.
    files = tuple(replace(target, named=False) for target in chosen.files)
    skipped = tuple(each for each in chosen.skipped if each.reason != _GENERATED)
    return Targets(files, skipped, chosen.repository), compared


def is_generated(repo_path: str) -> bool:
    """Even if it is named, as a pre-commit hook names every staged file."""
    return is_scoped_file(repo_path) or not UNCHECKED_FOLDERS.isdisjoint(repo_path.split("/"))


def located(given: str, cwd: Path) -> Path:
    """Links to folders are resolved. A link to a file keeps its own name, and so its scope."""
    if not given:
        raise WrongCallError("a path is empty")
    place = cwd / given
    if os.path.isdir(place):  # noqa: PTH112 - Path.is_dir raises where access is denied
        return Path(os.path.realpath(place))
    return Path(os.path.realpath(place.parent), place.name)


def _under(place: Path, given: str, cwd: Path) -> Iterator[Target | Skipped]:
    if not os.path.isdir(place):  # noqa: PTH112
        yield Target(given, relative(place, top_of(place.parent) or cwd), place, named=True)
        return
    prefix = given if not given or given.endswith(("/", os.sep)) else f"{given}/"
    top = top_of(place) or cwd
    for entry in walk(place, cwd):
        path = prefix + entry.path.relative_to(place).as_posix()
        if entry.failure:
            yield Skipped(path, entry.failure)
        else:
            yield Target(path, relative(entry.path, entry.repository or top), entry.path)
    for path in _tracked_though_ignored(place):
        if (file := place / path).is_file() and not file.is_symlink():
            yield Target(prefix + path, relative(file, top), file)


def _tracked_though_ignored(folder: Path) -> list[str]:
    try:
        return git_paths(folder, "ls-files", "--cached", "--ignored", "--exclude-standard")
    except RulewheelError:
        return []


def _work_tree(cwd: Path) -> Path:
    if not (top := git_top(cwd)):
        raise WrongCallError(f"checking changes needs a git work tree, and {cwd} is in none")
    return Path(top)


def _narrowed(
    differences: Sequence[Difference], paths: Sequence[str], root: Path, cwd: Path
) -> Targets:
    places = {located(given, cwd): given for given in paths}
    files, skipped, matched = [], [], set()
    for each in sorted(differences, key=lambda difference: difference.path):
        file = root / each.path
        holders = places.keys() & {file, *file.parents}
        matched |= holders
        if (places and not holders) or is_generated(each.path):
            continue
        path = relative(file, cwd)
        if each.unmerged:
            skipped.append(Skipped(path, "it has an unresolved merge conflict"))
        else:
            versions = each.staged_blob, each.origin
            files.append(Target(path, each.path, file, *versions, file in places, each.merged))
    for place, given in places.items():
        if place not in matched and not os.path.lexists(place):
            cure = ". To compare with a commit, give --base" * bool(resolve_commit(root, given))
            raise WrongCallError(f"no such file or folder: {given}{cure}")
        if not (place.is_relative_to(root) or root.is_relative_to(place)):
            raise WrongCallError(f"{given} is outside the repository")
        if place not in matched and not place.is_dir():
            skipped.append(Skipped(given, "it is no part of the change"))
    return Targets(tuple(files), tuple(skipped), root)


def relative(file: Path, folder: Path) -> str:
    on_other_drive = file.anchor != folder.anchor
    return (file if on_other_drive else Path(os.path.relpath(file, folder))).as_posix()
