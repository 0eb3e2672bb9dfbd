"""Getting the files of a pack. Git only stores and lists them: nothing is checked out."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from rulewheel.errors import BadInputError
from rulewheel_app.repo.git import BlobReader, git_line, git_paths, run_git

MANIFEST = "pack.yaml"
RULES = "rules"
MOST_RULES, _LARGEST_FILE, _LARGEST_PACK = 500, 256 * 1024, 2 * 1024 * 1024
_HOST = r"[A-Za-z0-9][\w.-]*"
_URL = re.compile(
    rf"(?:https://{_HOST}(?::\d+)?/|ssh://(?:\w[\w.-]*@)?{_HOST}(?::\d+)?/"
    rf"|\w[\w.-]*@{_HOST}:|file:///)[\w~./][\w~./%+-]*"
)
_REVISION = re.compile(r"\w[\w./-]{0,199}")


@dataclass(frozen=True)
class PackFiles:
    """By their paths within the pack. A folder has no `commit`."""

    files: dict[str, bytes]
    commit: str | None = None


def is_url(source: str) -> bool:
    """Raises BadInputError for one that could run a program, or holds a password."""
    if _URL.fullmatch(source):
        return True
    if source.startswith("-") or re.match(r"[^/\\]{2,}:", source) or not source.isprintable():
        raise BadInputError(
            "a pack's source is a folder, or a git URL of the form https://HOST/PATH, "
            "ssh://HOST/PATH, USER@HOST:PATH or file:///PATH, with no password in it"
        )
    return False


def fetch_pack(base: Path, source: str, ref: str | None, path: str) -> PackFiles:
    """A folder's path starts at `base`. With a `ref`, the folder is read as a git repository."""
    inner = PurePosixPath(path)
    if inner.is_absolute() or ".." in inner.parts or "\\" in path or not path.isprintable():
        raise BadInputError("--path must be a folder within the source")
    if is_url(source):
        return _from_git(source, ref or "HEAD", inner)
    folder = (base / source).resolve()
    return _from_git(str(folder), ref, inner) if ref else PackFiles(_from_folder(folder, inner))


def _from_folder(source: Path, inner: PurePosixPath) -> dict[str, bytes]:
    folder, files = source / inner, {}
    listed = sorted(one.name for one in (folder / RULES).glob("*"))
    for name in _wanted(
        [MANIFEST] * os.path.lexists(folder / MANIFEST) + [f"{RULES}/{n}" for n in listed]
    ):
        if (file := folder / name).resolve() != file or not file.is_file():
            raise _irregular(name)
        with file.open("rb") as stream:
            files[name] = stream.read(_LARGEST_FILE + 1)
        _require_small(name, files)
    return files


def _from_git(url: str, ref: str, inner: PurePosixPath) -> PackFiles:
    if not _REVISION.fullmatch(ref):
        raise BadInputError("--rev must be a tag, a branch or the whole id of a commit")
    with TemporaryDirectory() as scratch:
        run_git(repo := Path(scratch), "init", "--quiet", "--bare", "--template=")
        for setting in (
            ("core.hooksPath", os.devnull),
            ("gc.auto", "0"),
            ("maintenance.auto", "0"),
        ):
            run_git(repo, "config", *setting)
        options = "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules"
        run_git(repo, "fetch", *options, "--", url, ref)
        commit = git_line(repo, "rev-parse", "--verify", "FETCH_HEAD^{commit}")
        asked = str(inner / MANIFEST), f"{inner / RULES}/"
        listed = (row.partition("\t") for row in git_paths(repo, "ls-tree", commit, "--", *asked))
        entries = {str(PurePosixPath(p).relative_to(inner)): head.split() for head, _, p in listed}
        files = {}
        with BlobReader(repo, _LARGEST_FILE) as blobs:
            for name in _wanted(list(entries)):
                mode, _, blob = entries[name]
                if not mode.startswith("100"):
                    raise _irregular(name)
                data = blobs.read(blob)
                files[name] = data if isinstance(data, bytes) else bytes(_LARGEST_FILE + 1)
                _require_small(name, files)
    return PackFiles(files, commit)


def _wanted(names: list[str]) -> list[str]:
    if MANIFEST not in names:
        raise BadInputError(f"there is no {MANIFEST} there. `rulewheel packs export` writes a pack")
    wanted = [n for n in names if n.lower().endswith((".yaml", ".yml")) and "/." not in n]
    if len(wanted) > MOST_RULES + 1:
        raise BadInputError(f"a pack may have at most {MOST_RULES} rules")
    return wanted


def _require_small(name: str, files: dict[str, bytes]) -> None:
    if len(files[name]) > _LARGEST_FILE:
        raise BadInputError(f"the pack's {name} must be under {_LARGEST_FILE // 1024} KiB")
    if sum(map(len, files.values())) > _LARGEST_PACK:
        raise BadInputError(f"a pack must be under {_LARGEST_PACK // 1024:,} KiB")


def _irregular(name: str) -> BadInputError:
    return BadInputError(f"the pack's {name} is a link, lies behind one, or is no regular file")
