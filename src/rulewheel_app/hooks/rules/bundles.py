"""The rules of the committed bundle and of the one kept in the home, read without pydantic."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from rulewheel.bundle import merge
from rulewheel.checks.kinds.table import check_from
from rulewheel.errors import BadInputError
from rulewheel_app.local.private_files import Json, read_bytes, read_json
from rulewheel_app.local.rule_files import RuleFiles
from rulewheel_app.local.trusted_rewrites import trusted_digests
from rulewheel_app.repo.bundle_files import bundle_fields, rule_files_in
from rulewheel_app.repo.checkout import BUNDLE_FILE
from rulewheel_app.repo.taken_pack import read_taken, rules_of


def bundles_in(files: RuleFiles, note: Callable[[str], None]) -> list[Json]:
    """Those that can be read and are of the one project, the committed one last."""
    found = []
    for file in filter(os.path.isfile, files.paths):
        try:
            found.append(_read(file, note))
        except (BadInputError, OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            note(f"{file} cannot be used: {error}")
    return [bundle for bundle in found[::-1] if files.named in (None, bundle["project"])]


def rules_in(bundles: Sequence[Json]) -> list[Json]:
    return merge([(one["rules"], one.get("retired", {})) for one in bundles[::-1]], lambda r: r)[0]


def pack_rules_in(files: RuleFiles, note: Callable[[str], None]) -> list[Json]:
    rules = []
    for file in files.packs:
        try:
            rules += rules_of(read_taken(file))
        except (OSError, BadInputError) as error:
            note(str(error))
    return rules


def trusted_digests_of(files: RuleFiles) -> set[str | None]:
    """What was approved is in the home's bundle, which no repository can write."""
    approved = []
    for rule in (
        rule
        for file in (*files.paths[1:], files.personal)
        for rule in read_json(file).get("rules", ())
    ):
        with suppress(BadInputError, KeyError, TypeError):  # compiling reports the damage
            approved += [] if rule.get("inherited") else [check_from(rule["check"])]
    return trusted_digests(files.trust_record, approved)


def approved_at(rule: Json) -> datetime:
    return datetime.fromisoformat(rule["approved_at"])


def _read(file: str, note: Callable[[str], None]) -> Json:
    is_committed = file.endswith(BUNDLE_FILE)
    rule_files = rule_files_in(file.removesuffix(BUNDLE_FILE), note) if is_committed else {}
    bundle = bundle_fields(read_bytes(file), rule_files, note)
    if not (isinstance(bundle["project"], str) and isinstance(bundle["position"], int)):
        raise ValueError("it has no project or no position")
    rules_in([bundle, bundle])  # so that a fault is laid at this file's door
    return bundle
