"""Settling two branches' changes to the bundle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulewheel.domain.rules import Maturity
from rulewheel.errors import BadInputError
from rulewheel_app.destinations.bundle import Bundle, BundledRule, merged
from rulewheel_app.destinations.bundle_file import bundle_in
from rulewheel_app.destinations.paths import inside
from rulewheel_app.destinations.rule_file import retired_text, rule_in, rule_text
from rulewheel_app.destinations.write_together import content_of
from rulewheel_app.repo.bundle_files import rule_fields, rule_files_in
from rulewheel_app.repo.checkout import BUNDLE_FILE
from rulewheel_app.repo.git import GitRefusedError, run_git

_HUNK = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?", re.MULTILINE | re.DOTALL
)
_CHOSEN = (
    *("statement", "modality", "severity", "scope", "rationale", "check", "examples"),
    *("maturity", "paused_until"),
)


class Settled(NamedTuple):
    """`contested` are the fields that each side changed in its own way. The later change stands."""

    text: bytes
    contested: list[str]


def both_sides(top: Path) -> tuple[Bundle | None, list[str]]:
    """If the bundle is in conflict: what the sides come to, and each change that gave way."""
    files, lost = rule_files_in(str(top)), []
    conflicts = {path: sides for path, data in files.items() if (sides := _sides(top, path, data))}
    for path, sides in conflicts.items():
        files[path], contested = settle_rule(path, *sides)
        lost += [f"{path}: both sides changed `{name}`, and the later stands" for name in contested]
    head = content_of(inside(top, BUNDLE_FILE)) or b""
    heads = _sides(top, BUNDLE_FILE, head)
    if not (heads or conflicts):
        return None, []
    ours, theirs = (bundle_in(one, files) for one in (heads[1:] if heads else (head, head)))
    if ours.project != theirs.project:
        raise BadInputError(
            f"the sides are of different projects: {ours.project}, {theirs.project}"
        )
    customs = tuple(sorted({*ours.custom_files, *theirs.custom_files}))
    return merged(ours, theirs).model_copy(update={"custom_files": customs}), lost


def settle_rule(path: str, base: bytes, ours: bytes, theirs: bytes) -> Settled:
    """Field by field. A retirement stands against any change but a later restoring."""
    sides = [(rule_fields(path, data), data) for data in (ours, theirs)]
    retired = max(fields.get("retired", 0) for fields, _ in sides)
    live = [
        data for one, data in sides if "retired" not in one and one.get("restores", 0) >= retired
    ]
    if len(live) < len(sides):
        return Settled(live[0] if live else retired_text(retired).encode(), [])
    earlier, later = sorted((rule_in(path, data) for data in live), key=lambda one: one.version)
    before = earlier
    with suppress(BadInputError):  # there is none, if both sides added it
        before = rule_in(path, base)
    own = {name: getattr(earlier, name) for name in _changed(before, earlier)}
    contested = own.keys() & set(_changed(before, later))
    rule = later.model_copy(update={name: own[name] for name in own.keys() - contested})
    # What earned its place on one branch is not the check of the other.
    vouching = [one.maturity for one in (earlier, later) if one.check == rule.check]
    maturity = rule.maturity if rule.maturity in vouching else Maturity.EXPERIMENTAL
    standing = {
        "maturity": maturity,
        "shadow": maturity is Maturity.EXPERIMENTAL,
        "revision": max(earlier.revision, later.revision) + 1,
        "moves": max(earlier.moves, later.moves),
    }
    differing = sorted(contested.intersection(_changed(earlier, later)))
    return Settled(rule_text(rule.model_copy(update=standing)).encode(), differing)


def _changed(before: BundledRule, after: BundledRule) -> Iterator[str]:
    return (name for name in _CHOSEN if getattr(before, name) != getattr(after, name))


def _sides(top: Path, path: str, data: bytes) -> tuple[bytes, bytes, bytes] | None:
    """The base, ours and theirs, if the file is in conflict."""
    if not _HUNK.search(data):
        return None

    def staged(number: int, otherwise: bytes) -> bytes:
        try:
            return run_git(top, "cat-file", "blob", f":{number}:{path}")
        except GitRefusedError:  # the markers may have been staged or committed
            return otherwise

    return staged(1, b""), staged(2, _HUNK.sub(rb"\1", data)), staged(3, _HUNK.sub(rb"\2", data))
