"""What a branch does to the rules that it is checked by."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rulewheel.checks.findings import ActiveCheck
from rulewheel_app.checking.changed_files import baseline
from rulewheel_app.destinations.bundle import BundledRule, harmless
from rulewheel_app.destinations.bundle_file import bundle_at, read_bundle
from rulewheel_app.destinations.levels import pack_rules, pack_rules_at


@dataclass(frozen=True)
class DroppedRule:
    """One that went without a retirement or a new version is still `enforced`, and fails a gate."""

    check: ActiveCheck
    reason: str
    enforced: bool


def dropped_rules(root: Path, base: str, staged: bool) -> list[DroppedRule]:
    if (then := bundle_at(root, baseline(root, base))) is None:
        return []
    now = bundle_at(root, "") if staged else read_bundle(root)
    rules = {rule.id: harmless(rule) for rule in now.rules} if now else {}
    dropped = list(_of_packs(root, baseline(root, base), staged))
    for old in map(harmless, then.rules):
        if (new := rules.get(old.id)) is None:
            is_retired = now is not None and now.retired.get(old.id, 0) > old.restores
            reason = "retires it" if is_retired else "drops it without `rulewheel rules retire`"
            dropped.append(DroppedRule(old.active, f"this change {reason}", not is_retired))
        elif _may_catch_less(old, new):
            is_revised = new.version > old.version
            reason = (
                _revision(old, new) if is_revised else "edits it without raising its `revision`"
            )
            dropped.append(DroppedRule(old.active, f"this change {reason}", not is_revised))
    return dropped


def _of_packs(root: Path, commit: str, staged: bool) -> Iterator[DroppedRule]:
    """Like a retirement, that is a decision for the change's reviewer to see."""
    if before := [rule for rule in pack_rules_at(root, commit) if rule.in_force]:
        now = pack_rules_at(root, "") if staged else pack_rules(root)
        rules = {rule.id: rule for rule in now if rule.in_force}
        for old in before:
            if (new := rules.get(old.id)) is None or _may_catch_less(old, new):
                does = "revises what it stops" if new else "takes it away"
                yield DroppedRule(old.active, f"in pack {old.pack}, this change {does}", False)


def _revision(old: BundledRule, new: BundledRule) -> str:
    if (old.check, old.scope) != (new.check, new.scope):
        return "revises what it stops"
    if new.paused_until and new.paused_until != old.paused_until:
        return f"pauses it until {new.paused_until:%Y-%m-%d %H:%M} UTC"
    return "stops it from blocking"


def _may_catch_less(old: BundledRule, new: BundledRule) -> bool:
    stops_blocking = old.blocks and not old.shadow and (new.shadow or not new.blocks)
    is_paused = bool(new.paused_until) and new.paused_until != old.paused_until
    return is_paused or stops_blocking or (old.check, old.scope) != (new.check, new.scope)
