"""The rules of the committed bundle and of the one kept in the home, read without pydantic."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from rulewheel_app.local.private_files import read_bytes, read_json
from rulewheel_app.local.trusted_rewrites import rewrite_digest, trusted_digests

if TYPE_CHECKING:
    from rulewheel_app.local.private_files import Json
    from rulewheel_app.local.rule_files import RuleFiles

_FORMAT = 1


def bundles_in(files: RuleFiles, note: Callable[[str], None]) -> list[Json]:
    """Those that can be read and are of the one project, in order of position."""
    found = []
    for file in filter(os.path.isfile, files.paths):
        try:
            found.append(_read(file))
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            note(f"{file} cannot be used: {error}")
    own = [bundle for bundle in found if files.named in (None, bundle["project"])]
    return sorted(own, key=lambda bundle: bundle["position"])


def rules_in(bundles: Sequence[Json]) -> list[Json]:
    """As `destinations.bundle.merged` decides, so that the hook and `check` agree."""
    latest: dict[str, Json] = {}
    retired: dict[str, int] = {}
    for bundle in reversed(bundles):
        for rule in bundle["rules"]:
            if rule["id"] not in latest or _version(rule) > _version(latest[rule["id"]]):
                latest[rule["id"]] = rule
        for id_, times in bundle.get("retired", {}).items():
            retired[id_] = max(times, retired.get(id_, 0))
    return [rule for id_, rule in latest.items() if rule.get("restores", 0) >= retired.get(id_, 0)]


def approved_checks(files: RuleFiles) -> list[Json]:
    """Of the bundle in the home, which no repository can write."""
    return [rule["check"] for file in files.paths[1:] for rule in read_json(file).get("rules", ())]


def with_trust(rules: Sequence[Json], files: RuleFiles) -> list[Json]:
    """Each with `trusted`: whether this person has approved or trusted what it would rewrite."""
    digests = trusted_digests(files.trust_record, approved_checks(files))

    def is_trusted(rule: Json) -> bool:
        try:
            return rewrite_digest(rule["check"]) in digests
        except (KeyError, TypeError, AttributeError):  # compiling reports the damage
            return False

    return [rule | {"trusted": is_trusted(rule)} for rule in rules]


def approved_at(rule: Json) -> datetime:
    return datetime.fromisoformat(rule["approved_at"])


def _version(rule: Json) -> tuple[int, int, int, datetime]:
    changed = datetime.fromisoformat(rule.get("revised_at") or rule["approved_at"])
    return rule.get("restores", 0), rule["revision"], rule.get("moves", 0), changed


def _read(file: str) -> Json:
    data = read_bytes(file)
    try:
        bundle: Json = json.loads(data)
    except UnicodeDecodeError:  # saved in an older encoding
        from rulewheel.text.decode import decode

        bundle = json.loads(decode(data))
    if bundle["format"] != _FORMAT:
        raise ValueError("it needs a newer Rulewheel")
    if not (isinstance(bundle["project"], str) and isinstance(bundle["position"], int)):
        raise ValueError("it has no project or no position")
    rules_in([bundle, bundle])  # so that a fault is laid at this file's door
    return bundle
