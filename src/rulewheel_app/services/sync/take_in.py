"""Taking the committed rules into the journal, so that every clone can look after them.

Such a rule is a **mirror** of its file: it follows the branch, and the journal never writes it
anywhere. Once a person or a job changes it here, it is the journal's own again.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from rulewheel.batches import batches
from rulewheel.domain.rules import TAKEN_FROM, Rule, RuleContent
from rulewheel.events.inputs import TakeInRules
from rulewheel.limits import MAX_EVENT_BYTES
from rulewheel_app.destinations.bundle import Bundle, BundledRule, harmless, is_edited
from rulewheel_app.destinations.bundle_file import carried_bundle, stages_in_history
from rulewheel_app.local.place import trust_record
from rulewheel_app.local.trusted_rewrites import trust_rewrites
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.services.sync.committed_rules import committed_named
from rulewheel_app.services.sync.follow_files import follows_files
from rulewheel_app.services.sync.rules_in_force import bundled, own_bundle
from rulewheel_app.services.workspace import Workspace


def keeper_of_rule(workspace: Workspace, folder: Path, prefix: str) -> Workspace:
    """Before a person changes a rule. One that the team's server lacks is changed here, by git."""
    if workspace.server and committed_named(workspace, folder, prefix):
        workspace = replace(workspace, server=None)
    top = carrier_of(folder) if workspace.folder and not workspace.server else None
    if prefix and top and not follows_files(workspace, top):
        take_in_files(workspace, top, prefix)
    return workspace


def take_in_files(workspace: Workspace, top: Path, only: str = "") -> None:
    committed = carried_bundle(top, workspace.project)
    if committed is None or project_in(top) != workspace.project:
        return
    with workspace.reading() as state:
        known = state.rules.by_id(retired_too=True)
    now = workspace.deployment.clock()
    mirrors = [
        mirror
        for id_, filed in _differing(workspace, top, committed, known)
        if not only or (filed and id_.startswith(only))
        if (mirror := _mirror(known.get(id_), filed, committed.retired.get(id_), now))
    ]
    # The home's bundle, which they now leave, was the proof that this person approved them.
    olds = (known[one.id] for one in mirrors if one.id in known)
    if approved := [r.content.check for r in olds if not (r.inherited or r.mirrored)]:
        trust_rewrites(trust_record(Checkout(top)), approved)
    for some in batches(mirrors, MAX_EVENT_BYTES // 2, lambda one: len(one.model_dump_json())):
        workspace.carry_out(TakeInRules(actor=TAKEN_FROM, rules=tuple(some)))


def _differing(
    workspace: Workspace, top: Path, committed: Bundle, known: dict[str, Rule]
) -> Iterator[tuple[str, BundledRule | None]]:
    """Each rule on which the files know better than the journal."""
    from rulewheel_app.destinations.hand_edits import written_position  # slow to load

    own, theirs = own_bundle(workspace), committed.stages
    ours, filed = {one.id: one for one in own.rules}, {one.id: one for one in committed.rules}
    with workspace.reading() as state:
        positions = {rule.id: step for rule, step in state.rules.with_steps()}
    written = written_position(workspace.deployment.settings.home, workspace.project)
    for id_ in sorted(known.keys() | filed.keys()):
        rule, stage, other = ours.get(id_), own.stages.get(id_), theirs.get(id_, ())
        if stage is None:  # unknown here, or a mirror
            yield id_, filed.get(id_)
        elif rule and stage == other:
            if filed[id_].version > rule.version or is_edited(rule, filed[id_]):
                yield id_, filed[id_]
        elif other > stage:
            yield id_, filed.get(id_)
        elif other < stage:
            was_written = written is None or positions[id_] <= written
            # A branch that once had the journal's version has reverted it. Any other is older.
            if was_written and any(past >= stage for past in stages_in_history(top, id_)):
                yield id_, filed.get(id_)


def _mirror(
    known: Rule | None, filed: BundledRule | None, retired: int | None, now: datetime
) -> Rule | None:
    """None if the journal has it already."""
    if filed is None:
        if known is None or (
            known.mirrored and known.retired_at and not (retired and known.file_gone)
        ):
            return None
        restores = retired - 1 if retired else known.restores
        return known.model_copy(
            update={"retired_at": now, "restores": restores, "file_gone": not retired}
        )
    filed = harmless(filed)
    if filed.is_undated:  # its trial, and what counts as a recurrence, start when it is first seen
        filed = filed.model_copy(update={"approved_at": known.approved_at if known else now})
    content = RuleContent(**{name: getattr(filed, name) for name in RuleContent.model_fields})
    changed = filed.revised_at or filed.approved_at
    rule = Rule(
        **filed.model_dump(include=Rule.model_fields.keys() - {"revised_at"}),
        content=content,
        approved_by=known.approved_by if known else TAKEN_FROM,
        revised_at=changed,
        trial_since=changed,
    ).model_copy(update={"inherited": True})
    if known is None:
        return rule
    if (
        known.mirrored
        and bundled(known).as_filed == bundled(rule).as_filed
        and not known.retired_at
    ):
        return None
    is_same = (known.content.check, known.content.scope) == (content.check, content.scope)
    goes_on = is_same and rule.maturity.rank >= known.maturity.rank
    update = {
        "trial_since": known.trial_since if goes_on else now,
        "matured_at": known.matured_at if rule.maturity is known.maturity else now,
    }
    return rule.model_copy(update=update)
