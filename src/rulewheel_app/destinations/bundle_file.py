"""Reading and writing the committed bundle, as it is now or was in a commit."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from rulewheel.domain.values import explain
from rulewheel.errors import RulewheelError
from rulewheel.text.decode import decode
from rulewheel_app.destinations.bundle import Bundle, Stage, most_useful_first
from rulewheel_app.destinations.paths import inside
from rulewheel_app.destinations.rule_file import retired_text, rule_from, rule_text
from rulewheel_app.repo.bundle_files import (
    FORMAT,
    RULE_NAME,
    bundle_fields,
    damaged,
    rule_files_in,
    rule_path,
)
from rulewheel_app.repo.checkout import BUNDLE_FILE, RULES_FOLDER
from rulewheel_app.repo.committed_project import carrier_of
from rulewheel_app.repo.git import BlobReader, GitRefusedError, git_line, git_paths, run_git

_LARGEST_BLOB = 64 * 1024 * 1024
_COMMITS = 20


def read_bundle(top: Path) -> Bundle | None:
    """None if there is none. One that cannot be used is an error, so that no gate passes on it."""
    if not os.path.lexists(top / BUNDLE_FILE):
        return None
    return _parsed(inside(top, BUNDLE_FILE).read_bytes(), tuple(rule_files_in(str(top)).items()))


@lru_cache(maxsize=2)
def _parsed(head: bytes, rule_files: tuple[tuple[str, bytes], ...]) -> Bundle:
    """A command asks several times, and the files are nearly always the same."""
    return bundle_in(head, dict(rule_files))


def carried_bundle(folder: Path, project: str | None = None) -> Bundle | None:
    """The committed one that counts in this folder. Given a project, only if it is that one's."""
    bundle = read_bundle(top) if (top := carrier_of(folder)) else None
    return bundle if bundle and project in (None, bundle.project) else None


def bundle_at(top: Path, commit: str) -> Bundle | None:
    """With no commit, the index's. None if there is none."""
    try:
        head = run_git(top, "cat-file", "blob", f"{commit}:{BUNDLE_FILE}")
    except GitRefusedError:
        return None
    listing = ("ls-tree", "--name-only", commit) if commit else ("ls-files",)
    paths = git_paths(top, *listing, "--", f"{RULES_FOLDER}/")
    with BlobReader(top, _LARGEST_BLOB) as blobs:
        return bundle_in(head, _blobs(blobs, commit, paths))


def stages_in_history(top: Path, rule_id: str) -> Iterator[Stage]:
    """Of one rule, in the last commits of this branch that may have changed it."""
    with suppress(RulewheelError), BlobReader(top, _LARGEST_BLOB) as blobs:
        paths = [rule_path(rule_id), f"{RULES_FOLDER}/{rule_id}.yml"]
        commits = git_line(top, "rev-list", f"-{_COMMITS}", "HEAD", "--", *paths, BUNDLE_FILE)
        for commit in commits.split():
            if isinstance(head := blobs.read(f"{commit}:{BUNDLE_FILE}"), bytes):
                with suppress(RulewheelError):
                    yield bundle_in(head, _blobs(blobs, commit, paths)).stages.get(rule_id, ())


def bundle_in(head: bytes, rule_files: Mapping[str, bytes]) -> Bundle:
    fields = bundle_fields(head, rule_files)
    paths = {Path(path).stem: path for path in rule_files}
    try:
        rules = [rule_from(paths.get(one["id"], BUNDLE_FILE), one) for one in fields["rules"]]
        return Bundle.model_validate(fields | {"rules": most_useful_first(rules)})
    except ValidationError as error:
        raise damaged(BUNDLE_FILE, explain(error)) from error
    except (KeyError, TypeError) as error:
        raise damaged(BUNDLE_FILE, "its rules cannot be read") from error


def bundle_texts(top: Path, bundle: Bundle, committed: Bundle | None) -> dict[str, str | None]:
    """The files that must change, by path. A rule that has not keeps its file, comments and all."""
    on_disk = {Path(path).stem: path for path in rule_files_in(str(top))}
    head = _head_in(top) if committed else {}
    held = committed if head.get("format") == FORMAT else None
    same = {rule.id: rule.as_filed for rule in held.rules} if held else {}
    texts: dict[str, str | None] = {
        on_disk.get(rule.id) or rule_path(rule.id): rule_text(rule)
        for rule in bundle.rules
        if same.get(rule.id) != rule.as_filed
    }
    for id_, times in bundle.retired.items():
        if not (held and held.retired.get(id_) == times):
            texts[on_disk.get(id_) or rule_path(id_)] = retired_text(times)
    # Its position stays as it was, or any two branches would conflict there.
    new = {"format": FORMAT, "project": bundle.project, "position": head.get("position", 0)}
    new |= {"custom_files": list(bundle.custom_files)} if bundle.custom_files else {}
    if new != head:
        texts[BUNDLE_FILE] = json.dumps(new, indent=2, ensure_ascii=False) + "\n"
    return texts


def _head_in(top: Path) -> dict[str, object]:
    """Empty if it is in conflict."""
    with suppress(ValueError):
        return dict(json.loads(decode(inside(top, BUNDLE_FILE).read_bytes())))
    return {}


def _blobs(blobs: BlobReader, commit: str, paths: list[str]) -> dict[str, bytes]:
    named = (path for path in paths if RULE_NAME.fullmatch(path.removeprefix(f"{RULES_FOLDER}/")))
    read = {path: blobs.read(f"{commit}:{path}") for path in named}
    return {path: data for path, data in read.items() if isinstance(data, bytes)}
