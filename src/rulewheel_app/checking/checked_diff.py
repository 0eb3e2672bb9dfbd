"""What a check saw, so that a merge can later be compared with it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import TypedDict

from pydantic_core import to_json

from rulewheel.limits import MAX_EVENT_BYTES, largest_file
from rulewheel.syntax.notebook_diffs import without_outputs
from rulewheel_app.checking.changed_files import (
    Difference,
    baseline,
    staged_differences,
    work_tree_differences,
)
from rulewheel_app.repo.checkout import git_top, shown_path
from rulewheel_app.repo.git import BlobReader, git_paths, resolve_commit
from rulewheel_app.repo.text_files import UncheckableError, read_file
from rulewheel_app.sources.github.code import code_lines, may_be_code
from rulewheel_app.sources.history.commit_corrections import MAX_FILE_BYTES

# The rest of the event needs a little room too.
_DIFF_BYTES = MAX_EVENT_BYTES - 16 * 1024


class SeenChange(TypedDict):
    """The fields of a `ChangeEvaluated` that the repository gives."""

    commit: str | None
    base: str | None
    diff: str | None


def seen_change(folder: Path, base: str | None = None, staged: bool = False) -> SeenChange:
    """The diff holds only code that could be corrected, and as many whole files as fit an event."""
    root = Path(git_top(folder) or folder)
    commit = resolve_commit(root, "HEAD")
    changed = (staged_differences if staged else work_tree_differences)(root, base)
    diff = _fitted(_patches(root, changed))
    return SeenChange(commit=commit, base=commit and baseline(root, base), diff=diff)


def evaluated_diff(diff: str | None, paths: Sequence[str], files: Mapping[str, str]) -> str | None:
    """Of what a caller sent. One of `paths` names the file of a diff that has no header."""
    if diff and len(paths) == 1 and not re.search(r"^\+\+\+ ", diff, re.MULTILINE):
        diff = f"--- a/{paths[0]}\n+++ b/{paths[0]}\n{diff}"
    diff = diff and without_outputs(diff)
    code = {path: text for path, text in files.items() if may_be_code(path)}
    whole = (_patch(path, b"", text.encode(errors="replace")) for path, text in code.items())
    return _fitted([diff.removesuffix("\n") + "\n" if diff else "", *whole])


def pull_request_number(environment: Mapping[str, str]) -> int | None:
    """The one that a GitHub Actions job runs for."""
    found = re.fullmatch(r"refs/pull/([1-9]\d{0,8})/\w+", environment.get("GITHUB_REF", ""))
    return int(found[1]) if found else None


def _fitted(patches: Iterable[str]) -> str | None:
    room, kept = _DIFF_BYTES, []
    for patch in sorted(patches, key=len):
        if (room := room - len(to_json(patch))) >= 0:
            kept.append(patch)
    return "".join(sorted(kept)) or None


def _patch(path: str, old: bytes, new: bytes) -> str:
    before, after = code_lines(path, old), code_lines(path, new)
    if after is None:
        return ""
    name = shown_path(path)
    return "".join(unified_diff(before or [], after, f"a/{name}", f"b/{name}"))


def _patches(root: Path, changed: list[Difference]) -> Iterator[str]:
    # A file may be tracked although it is ignored.
    ignored = set(git_paths(root, "ls-files", "--cached", "--ignored", "--exclude-standard"))
    with BlobReader(root, MAX_FILE_BYTES) as blobs:
        for file in changed:
            path = file.path
            if file.unmerged or path in ignored or not may_be_code(path):
                continue
            try:
                blob = file.staged_blob
                new = blobs.read(blob, path) if blob else read_file(root / path)
            except UncheckableError:  # the check reports it
                continue
            old = blobs.read(file.earlier_blob, path) if file.earlier_blob else b""
            most = largest_file(path, MAX_FILE_BYTES)
            if isinstance(old, bytes) and isinstance(new, bytes) and len(new) <= most:
                yield _patch(path, old, new)
