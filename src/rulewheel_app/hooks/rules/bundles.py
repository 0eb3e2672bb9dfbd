"""The rules of the committed bundle and of the one kept in the home, read without pydantic."""

import json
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

_FORMATS = (1, 2)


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
    return merge([(one["rules"], one.get("retired", {})) for one in bundles[::-1]], lambda r: r)[0]


def trusted_digests_of(files: RuleFiles) -> set[str | None]:
    """What was approved is in the home's bundle, which no repository can write."""
    approved = []
    for rule in (rule for file in files.paths[1:] for rule in read_json(file).get("rules", ())):
        with suppress(BadInputError, KeyError, TypeError):  # compiling reports the damage
            approved.append(check_from(rule["check"]))
    return trusted_digests(files.trust_record, approved)


def approved_at(rule: Json) -> datetime:
    return datetime.fromisoformat(rule["approved_at"])


def _read(file: str) -> Json:
    data = read_bytes(file)
    try:
        bundle: Json = json.loads(data)
    except UnicodeDecodeError:  # saved in an older encoding
        from rulewheel.text.decode import decode

        bundle = json.loads(decode(data))
    if bundle["format"] not in _FORMATS:
        raise ValueError("it needs a newer Rulewheel")
    if not (isinstance(bundle["project"], str) and isinstance(bundle["position"], int)):
        raise ValueError("it has no project or no position")
    rules_in([bundle, bundle])  # so that a fault is laid at this file's door
    return bundle
