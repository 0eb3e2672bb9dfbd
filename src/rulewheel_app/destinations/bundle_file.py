"""Reading and writing `.rulewheel/rules.json`."""

import json
import os
import re
from pathlib import Path

from pydantic import ValidationError

from rulewheel.checks.scope import compile_scope
from rulewheel.domain.values import explain
from rulewheel.errors import BadInputError
from rulewheel.text.decode import decode
from rulewheel_app.destinations.bundle import Bundle, merged
from rulewheel_app.destinations.paths import inside
from rulewheel_app.destinations.write_together import content_of
from rulewheel_app.repo.checkout import BUNDLE_FILE
from rulewheel_app.repo.committed_project import carrier_of
from rulewheel_app.repo.git import GitRefusedError, run_git

_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)
_HUNK = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?", re.MULTILINE | re.DOTALL
)


def read_bundle(top: Path) -> Bundle | None:
    """None if there is none. One that cannot be used is an error, so that no gate passes on it."""
    if not os.path.lexists(top / BUNDLE_FILE):
        return None
    return _parsed(inside(top, BUNDLE_FILE).read_bytes())


def carried_bundle(folder: Path, project: str | None = None) -> Bundle | None:
    """The committed one that counts in this folder. Given a project, only if it is that one's."""
    bundle = read_bundle(top) if (top := carrier_of(folder)) else None
    return bundle if bundle and project in (None, bundle.project) else None


def bundle_at(top: Path, commit: str) -> Bundle | None:
    """With no commit, the index's. None if there is none."""
    try:
        return _parsed(run_git(top, "cat-file", "blob", f"{commit}:{BUNDLE_FILE}"))
    except GitRefusedError:
        return None


def both_sides(top: Path) -> Bundle | None:
    """The rules of both sides, if the bundle is in conflict."""
    try:
        sides = [run_git(top, "cat-file", "blob", f":{stage}:{BUNDLE_FILE}") for stage in (2, 3)]
    except GitRefusedError:  # the markers may have been staged or committed
        data = content_of(inside(top, BUNDLE_FILE)) or b""
        if not _HUNK.search(data):
            return None
        sides = [_HUNK.sub(side, data) for side in (rb"\1", rb"\2")]
    ours, theirs = map(_parsed, sides)
    if ours.project != theirs.project:
        raise BadInputError(
            f"the sides are of different projects: {ours.project}, {theirs.project}"
        )
    files = tuple(sorted({*ours.custom_files, *theirs.custom_files}))
    return merged(ours, theirs).model_copy(update={"custom_files": files})


def bundle_text(bundle: Bundle) -> str:
    document = bundle.model_dump(mode="json")
    for rule in document["rules"]:
        if rule["prompt"] is None:
            del rule["prompt"]
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _parsed(data: bytes) -> Bundle:
    text = decode(data)
    if _CONFLICT.search(text):
        raise BadInputError(
            f"{BUNDLE_FILE} has a merge conflict. `rulewheel sync --merge` keeps both sides' rules."
        )
    try:
        bundle = Bundle.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",) and isinstance(first["input"], int):
            raise BadInputError(
                f"{BUNDLE_FILE} has format {first['input']}, which needs a newer Rulewheel"
            ) from error
        if first["type"] == "union_tag_invalid":
            kind = first["ctx"]["tag"]
            raise BadInputError(
                f"{BUNDLE_FILE} has a check of the kind {kind!r}, which needs a newer Rulewheel"
            ) from error
        raise _damaged(explain(error)) from error
    for rule in bundle.rules:
        try:
            rule.check.validate()
            compile_scope(rule.scope)
        except BadInputError as error:
            raise _damaged(f"rule {rule.id}: {error}") from error
    return bundle


def _damaged(cause: str) -> BadInputError:
    return BadInputError(f"{BUNDLE_FILE} is damaged: {cause}. Restore it from git.")
