"""The rules that a clone carries, and that a shared journal has never seen."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rulewheel.ids import id_among
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.services.review.views import RuleView
from rulewheel_app.services.rules.read_rules import known_rules
from rulewheel_app.services.sync.follow_files import are_taken_in
from rulewheel_app.services.workspace import Workspace

if TYPE_CHECKING:
    from rulewheel_app.destinations.bundle import BundledRule


def committed_named(workspace: Workspace, folder: Path, prefix: str) -> RuleView | None:
    """Only if the id fits one such rule, and none of the journal's."""
    if not prefix or any(id_.startswith(prefix) for id_ in known_rules(workspace)):
        return None
    found = {r.id: r for r in only_committed(workspace, folder) if r.id.startswith(prefix)}
    return found[id_among(found, prefix, "rule", workspace.project)] if found else None


def only_committed(workspace: Workspace, folder: Path) -> list[RuleView]:
    """The oldest first. The bundle does not say who approved them."""
    top = None if workspace.server else carrier_of(folder)
    if top and project_in(top) == workspace.project and are_taken_in(workspace, top):
        return []
    from rulewheel_app.destinations.bundle import harmless  # slow to load
    from rulewheel_app.destinations.bundle_file import carried_bundle

    if (bundle := carried_bundle(folder, workspace.project)) is None:
        return []
    known = known_rules(workspace)
    unknown = [harmless(rule) for rule in bundle.rules if rule.id not in known]
    return views_of(workspace, sorted(unknown, key=lambda rule: (rule.approved_at, rule.id)))


def views_of(workspace: Workspace, rules: Sequence["BundledRule"]) -> list[RuleView]:
    """Of rules that the journal lacks, though it counts their verdicts."""
    if not rules:
        return []
    with workspace.reading() as state:
        evaluations, findings = state.verdicts.counts(), state.findings.counts()
    return [
        RuleView(
            **dict(rule) | {"revised_at": rule.revised_at or rule.approved_at},
            project_id=workspace.project,
            maturity_level=rule.maturity,
            approved_by=None,
            retired_at=None,
            evaluations=evaluations.get(rule.id, 0),
            findings=findings.get(rule.id, 0),
        )
        for rule in rules
    ]
