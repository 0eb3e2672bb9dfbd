"""A repository's files may be a stranger's. What they would run, send or rewrite needs trust."""

import json
import os
import re
from pathlib import Path
from typing import Any

from rulewheel.errors import RulewheelError
from rulewheel_app.config.settings import SHARED_STORES, asking_for_trust, written_settings
from rulewheel_app.config.trusted_settings import accept_settings, is_accepted, untrusted_settings
from rulewheel_app.destinations.bundle import Bundle, BundledRule
from rulewheel_app.destinations.bundle_file import carried_bundle
from rulewheel_app.destinations.levels import pack_rules
from rulewheel_app.hooks.rules.bundles import trusted_digests_of
from rulewheel_app.local.place import Place, machine_home, trust_record
from rulewheel_app.local.private_files import read_json
from rulewheel_app.local.project_homes import home_for, is_apart, join_project
from rulewheel_app.local.rule_files import RuleFiles
from rulewheel_app.local.trusted_rewrites import rewrite_digest, trust_rewrites
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.committed_project import carrier_of, committed_project
from rulewheel_app.terminal import SHORT_ID

_PASSWORD_IN_URL = re.compile(r"(://[^:/@\s]*):[^/\s]*@")


def trust(folder: Path) -> list[str]:
    """Accept what the files say now. Returns the settings that were not trusted before."""
    before, rules = distrusted(folder), untrusted_rules(folder)
    accept_settings(written := written_settings(folder.resolve()), folder)
    if project := _project_to_share(written, folder):
        named = None if os.environ.get("RULEWHEEL_HOME") else written.get("home")
        for home in (machine_home(), *([named] if isinstance(named, str) else ())):
            join_project(home, Checkout(folder), project)
    trust_rewrites(trust_record(Checkout(folder)), [rule.check for rule in rules])
    return before


def distrusted(folder: Path) -> list[str]:
    """The file's settings that would be in effect, and that nobody has accepted as they are now."""
    return untrusted_settings(written_settings(folder.resolve()), folder)


def require_trusted(folder: Path) -> None:
    if names := distrusted(folder):
        raise RulewheelError(asking_for_trust(names))


def is_trusted(folder: Path) -> bool:
    """Whether `init` or `trust` was ever run here, and the settings are still trusted."""
    return "accepted" in read_json(trust_record(Checkout(folder))) and not distrusted(folder)


def untrusted_rules(folder: Path, own: Bundle | None = None) -> list[BundledRule]:
    """The committed rules with a rewrite or a fix that this person has never agreed to.

    `own` is their journal's bundle, which may be ahead of the copy that the hook reads.
    """
    if (committed := carried_bundle(folder)) is None:
        return []
    files = RuleFiles(Place.around(str(folder)))
    digests = trusted_digests_of(files).union(
        rewrite_digest(rule.check) for rule in (own.rules if own else ()) if not rule.inherited
    )
    rules = (*committed.rules, *(r for r in pack_rules(carrier_of(folder)) if r.in_force))
    return [rule for rule in rules if rewrite_digest(rule.check) not in digests]


def awaiting_trust(folder: Path) -> list[str]:
    """All that `trust` would accept, a line for each, for a person to read."""
    written, names = written_settings(folder.resolve()), distrusted(folder)
    if "destinations" in written and not is_accepted(
        "destinations", written["destinations"], folder
    ):
        names.append("destinations")
    lines = [_setting(name, written[name]) for name in names]
    project = _project_to_share(written, folder)
    if project and is_apart(home_for(machine_home(), Checkout(folder), project)):
        lines.append(f"project {project}: shares its rules and corrections with this repository")
    return lines + [
        f"rule {rule.id[:SHORT_ID]}: "
        f"{'runs' if rule.check.swap else 'writes'} `{new}` in place of `{old}`"
        for rule in untrusted_rules(folder)
        for old, new in rule.check.replacements
    ]


def _project_to_share(written: dict[str, Any], folder: Path) -> str | None:
    """Naming a project, or where it is kept, asks to share it."""
    if named := written.get("project"):
        return str(named)
    return (
        None if written.keys().isdisjoint(("home", *SHARED_STORES)) else committed_project(folder)
    )


def _setting(name: str, value: object) -> str:
    is_secret = name.endswith(("_password", "_token", "_key", "_secret"))
    shown = _PASSWORD_IN_URL.sub(r"\1@", json.dumps(value, default=str))
    return f"{name}: {'(a secret)' if is_secret else shown}"
